// Reads what was typed back from Anki's own comparison, so it needs no storage between the card's sides.
(function () {
  // The same key as answers/keys.py.
  function key(text) {
    const characters = Array.from(text.toLowerCase().normalize("NFC"));
    const inWord = (c) => /[\p{L}\p{M}\p{N}]/u.test(c || "");
    const digit = (c) => /\p{Nd}/u.test(c || "");
    const kept = characters.map(function (mark, at) {
      const before = characters[at - 1], after = characters[at + 1];
      if ("'’‘ʼ`´".includes(mark)) return inWord(before) && inWord(after) ? "'" : " ";
      if ("–−".includes(mark) && digit(after)) return "-";
      if ("-‐‑".includes(mark)) return digit(after) || (inWord(before) && inWord(after)) ? "-" : " ";
      if (".,:/".includes(mark)) return digit(before) && digit(after) ? mark : " ";
      if (/\p{Cf}/u.test(mark)) return "\u200c\u200d".includes(mark) ? mark : "";
      return /\p{P}/u.test(mark) && !"%‰&@#§_".includes(mark) ? " " : mark;
    });
    return kept.join("").trim().split(/\s+/).join(" ");
  }

  let typed = "";
  for (const node of document.querySelectorAll("#typeans > *")) {
    if (!node.matches("span") || node.id === "typearrow") break;
    // Anki puts a no-break space before a combining mark that starts a span.
    if (node.matches(".typeGood, .typeBad")) typed += node.textContent.replace(/^\u00a0(?=\p{M})/u, "");
  }
  const lines = document.getElementById("accepted").cloneNode(true);
  lines.querySelectorAll("br, div").forEach((end) => end.before("\n"));
  const match = lines.textContent.split("\n").find((answer) => key(answer) === key(typed));
  const right = Boolean(key(typed) && match);
  const verdict = document.getElementById("verdict");
  verdict.className = right ? "right" : "wrong";
  verdict.textContent = right ? "✓ " + match : key(typed) ? "✗" : "";
  document.getElementById("compared").hidden = right;
  document.getElementById("all").open = !right;
})();
