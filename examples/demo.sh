#!/bin/sh
# Both jobs, on the model-written examples beside this file. `make demo` runs it.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

title() { printf '\n== %s\n\n' "$1"; }

title 'An answer set from one translation'
otherwords answers "I have a cat." --reference "Eu tenho um gato." --format table

title 'A whole course, folded into brackets (the first lines)'
otherwords answers -i course.csv --format brackets --accepted-only -o "$work/answers.txt"
head -n 12 "$work/answers.txt"

title 'SQL responses'
python make_shop.py "$work/shop.sqlite" >/dev/null
for query in \
  "SELECT count(*) FROM customers WHERE country = 'Portugal'" \
  "SELECT name, price FROM products ORDER BY price DESC LIMIT 3" \
  "SELECT cust_nm FROM customers WHERE id NOT IN (SELECT customer_id FROM orders)"; do
  echo "$query"
  otherwords describe "$query" --db "$work/shop.sqlite"
  echo
done

title 'An answer set from the prompt alone'
otherwords answers "Where is my cat?" --format brackets

title 'A translator trained on 173 pairs'
otherwords train phrase -i corpus.tsv -o "$work/model"
echo "I have a blue house." | otherwords translate --model "$work/model"
