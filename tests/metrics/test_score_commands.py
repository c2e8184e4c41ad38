import json

import pytest
import sacrebleu

SETS = "a|Hi!\noi|0.75\nolá|0.25\n\nb|Bye.\ntchau|1\n"
REFERENCES = ["o gato preto dorme no sofá velho.", "nós vamos à feira amanhã de manhã."]
OTHERS = ["o gato preto está a dormir no chão.", "amanhã cedo nós vamos à feira."]
PREDICTED = ["O gato preto dorme no chão.", "nós vamos à feira amanhã cedo."]


def lines(*texts):
    return "".join(f"{text}\n" for text in texts)


def records(*objects):
    return lines(*map(json.dumps, objects))


def expected_bleu(*references, predicted=PREDICTED, lowercase=False):
    return pytest.approx(sacrebleu.corpus_bleu(predicted, list(references), lowercase=lowercase).score)


@pytest.fixture
def file(tmp_path):
    def write(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


@pytest.fixture
def score(cli, file):
    def run(metric, gold, predicted, *options):
        result = cli(
            "score", metric, file("gold", gold), file("predicted", predicted), "--format", "json", *options
        )
        assert result.code == 0, result.err
        return json.loads(result.out)

    return run


def test_staple_prints_the_official_lines(cli, file):
    run = cli("score", "staple", file("gold", SETS), "-", stdin="b|Bye.\nTchau!\n\na|Hi!\nOi\nEi\n")
    assert "Precision:         66.67%\n" in run.out
    assert "Weighted Macro F1: 80.00%\n" in run.out


def test_a_prompt_with_no_prediction_scores_zero_and_is_named(cli, file):
    run = cli("score", "staple", file("gold", SETS), "-", stdin="b|Bye.\nTchau!\n\nc|What?\nO quê?\n")
    assert "Weighted Macro F1: 50.00%\n" in run.out
    assert "scored as empty: 1 (such as a)" in run.err
    assert "not scored: 1 (such as c)" in run.err


def test_top_cuts_each_set(score):
    assert score("staple", SETS, "a|Hi!\nOi\nEi\n\nb|Bye.\nTchau\n", "--top", 1)["precision"] == 100


@pytest.mark.parametrize(
    "gold",
    [
        lines(*REFERENCES),
        "\ufeff" + "\r\n".join(REFERENCES),
        lines(*REFERENCES, "", ""),
        lines(*REFERENCES).replace("à", "a\u0300").replace("gato ", "gato\t"),
        lines(*(f"Some English.\t{text}" for text in REFERENCES)),
        lines("en\tpt", *(f"Some English.\t{text}\t" for text in REFERENCES)),
        "<tmx><body>"
        + "".join(
            f'<tu><tuv xml:lang="en"><seg>x</seg></tuv><tuv xml:lang="pt"><seg>{text}</seg></tuv></tu>'
            for text in REFERENCES
        )
        + "</body></tmx>",
    ],
)
def test_bleu_reads_each_form_of_gold(score, gold):
    assert score("bleu", gold, lines(*PREDICTED))["bleu"] == expected_bleu(REFERENCES)


def test_bleu_takes_several_references_from_files_columns_or_sets(score, file):
    both, predicted = list(zip(REFERENCES, OTHERS, strict=True)), lines(*PREDICTED)
    sets = "".join(f"p{n}|x\n{b}|0.1\n{a}|0.9\n\n" for n, (a, b) in enumerate(both))
    for found in (
        score("bleu", lines(*REFERENCES), predicted, "--reference", file("more", lines(*OTHERS))),
        score("bleu", lines(*(f"x\t{a}\t{b}" for a, b in both)), predicted),
        score("bleu", sets, predicted, "--heaviest", 2, "--cased"),
    ):
        assert (found["bleu"], found["signature"][:7]) == (expected_bleu(REFERENCES, OTHERS), "nrefs:2")


def test_bleu_matches_staple_files_by_id_and_in_lower_case(score):
    gold = "".join(f"p{n}|x\n{text}|1\n\n" for n, text in enumerate(REFERENCES))
    predicted = f"p1|x\n{PREDICTED[1]}\nnão\n\np0|x\n{PREDICTED[0]}\n"
    assert score("bleu", gold, predicted)["bleu"] == expected_bleu(REFERENCES, lowercase=True)


def test_bleu_reads_jsonl_and_keeps_an_empty_last_translation(score):
    gold, cut = lines(*REFERENCES), [PREDICTED[0], ""]
    assert score("bleu", gold, records(*({"text": t} for t in PREDICTED)))["bleu"] == expected_bleu(
        REFERENCES
    )
    assert score("bleu", gold, lines(*cut))["bleu"] == expected_bleu(REFERENCES, predicted=cut)


def test_bleu_takes_the_best_of_a_moses_list(score):
    entries = (0, PREDICTED[0]), (0, OTHERS[0]), (1, PREDICTED[1])
    listed = lines(*(f"{at} ||| {text} ||| lm= -3 ||| -1" for at, text in entries))
    assert score("bleu", lines(*REFERENCES), listed)["bleu"] == expected_bleu(REFERENCES)


def test_responses_match_by_id_or_by_line(score):
    gold = records(*({"id": n, "response": text} for n, text in enumerate(REFERENCES)))
    expected = expected_bleu(REFERENCES, lowercase=True)
    swapped = records({"id": "1", "text": PREDICTED[1]}, {"id": 0, "text": PREDICTED[0]})
    for predicted in (swapped, lines(*PREDICTED), records(*({"id": None, "text": t} for t in PREDICTED))):
        assert score("responses", gold, predicted)["bleu"] == expected
    assert score("responses", lines(*REFERENCES), lines(*PREDICTED))["bleu"] == expected


def test_a_failed_response_counts_against_the_score(score):
    gold = records(*({"id": n, "response": text} for n, text in enumerate(REFERENCES)))
    found = score("responses", gold, records({"id": 0, "text": PREDICTED[0]}, {"id": 1, "error": "no"}))
    assert found["bleu"] == expected_bleu(REFERENCES, predicted=[PREDICTED[0], ""], lowercase=True)
    assert found["missing"] == 1


@pytest.mark.parametrize("gold", ["0-0 1-1 1p2\n0-0\n", "a b\tx y z\t0-0 1-1 1?2\r\na\tx\t0-0\r\n\r\n"])
def test_alignment_reads_links_alone_or_beside_the_pair(score, gold):
    assert score("alignment", gold, "0-0 1-2\n\n")["aer"] == pytest.approx(1 - 3 / 5)


def test_a_baseline_adds_a_bootstrap(score, cli, file):
    gold, good, bad = "0-0 1-1\n" * 30, "0-0 1-1\n" * 30, "0-0 1-1\n0-1\n" * 15
    found = score("alignment", gold, good, "--baseline", file("bad", bad))["bootstrap"]["aer"]
    assert (found["difference"], found["p_value"]) == (pytest.approx(-3 / 7), pytest.approx(0, abs=0.01))
    run = cli("score", "alignment", file("gold", gold), "-", "--baseline", file("good", good), stdin=good)
    assert "0.0000 against 0.0000; difference 0.0000 (95%: 0.0000 to 0.0000), p = 1.000" in run.out


@pytest.mark.parametrize(
    ("metric", "gold", "predicted", "message"),
    [
        *((metric, "", "", "gold: is empty") for metric in ("staple", "bleu", "alignment", "responses")),
        ("staple", SETS, "z|Hi!\nOi\n", "shares no id"),
        ("staple", "a|Hi!\n", "a|Hi!\nOi\n", "gold:1: the prompt 'a' has no translation"),
        ("bleu", "a\nb\n", "a\n", "predicted: has 1 line, but"),
        ("bleu", "a\nb\n", "a\nb\nc\n", "gold has 2"),
        ("bleu", "x\ta\nx\tb\nc\n", "a\nb\nc\n", "gold:3: has no tab"),
        ("bleu", "a\n", "x\ta\n", "predicted: has columns"),
        ("bleu", '{"text": "a"}\n', "a\n", "gold: is neither plain lines"),
        ("alignment", "0-0\n", "0-0\n0-0\n", "--learn-from"),
        ("alignment", "0-0\n0-0\n", "0-0\n0:0\n", "predicted:2: expected links"),
        ("alignment", "a\tx y\t0-1\n", "1-0\n", "predicted:1: the link 1-0 is outside"),
        ("responses", '{"query": "x"}\n', "a\n", "gold:1: the record has no 'response'"),
        ("responses", "a\nb\n", '{"text": "a"}\n{"text": \n', "predicted:2: is not JSON"),
        ("responses", "a\nb\n", '{"id": 1, "text": "a"}\n' * 2, "also on line 1"),
    ],
)
def test_bad_input_gets_one_clear_error(cli, file, metric, gold, predicted, message):
    run = cli("score", metric, file("gold", gold), file("predicted", predicted))
    assert (run.code, run.out) == (2, "")
    assert message in run.err


def test_an_input_is_not_overwritten_or_read_twice(cli, file):
    gold = file("gold", "a\n")
    assert "would overwrite" in cli("score", "bleu", gold, "-", "-o", gold).err
    assert "only once" in cli("score", "bleu", "-", "-").err


def test_a_bar_in_the_first_sentence_is_only_text(score):
    gold, predicted = (["menu | " + texts[0], texts[1]] for texts in (REFERENCES, PREDICTED))
    assert score("bleu", lines(*gold), lines(*predicted))["bleu"] == expected_bleu(gold, predicted=predicted)


@pytest.mark.parametrize(
    ("gold", "predicted", "tokenizer"),
    [
        ("我家有两只黑色的猫。", "我家有两只白色的猫。", "zh"),
        ("うちには黒い猫がいます。", "うちには白い猫がいます。", "char"),
    ],
)
def test_a_script_without_spaces_gets_its_tokeniser(score, gold, predicted, tokenizer):
    report = score("bleu", lines(gold), lines(predicted))
    assert report["bleu"] > 50 and f"tok:{tokenizer}" in report["signature"]


def test_one_predicted_block_is_known_by_its_id(score):
    report = score("bleu", f"a|Hi\n{REFERENCES[0]}|1\n", lines("a|Hi", REFERENCES[0], OTHERS[0]))
    assert report["bleu"] == pytest.approx(100)
