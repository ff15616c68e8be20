// Predictions and exercises. The answers and the advice are those of the notebooks.
{
  const tell = (box, right, text) => {
    const verdict = box.querySelector(".verdict");
    verdict.dataset.right = right ?? "";
    verdict.innerHTML = text;
    return verdict;
  };

  const answerTo = cell => {
    while ((cell = cell.nextElementSibling) && !cell.matches(".vote")) if (cell.matches(".answer")) return cell;
  };
  on("click", ".vote li button", button => {
    const vote = button.closest(".vote"), { right } = vote.dataset, answer = answerTo(vote);
    for (const option of vote.querySelectorAll("li button")) {
      option.setAttribute("aria-pressed", option === button);
      option.classList.toggle("right", option.value === right);
    }
    answer?.querySelector("details")?.setAttribute("open", "");
    const correct = right ? button.value === right : null;
    const said = !right ? `You chose <b>${button.value}</b>.` : correct ? `<b>Yes,</b> it is ${right}.` : `<b>No,</b> it is ${right}.`;
    tell(vote, correct, `${said} ${answer ? '<a href="" class="why">See why ↓</a>' : "Read on, and see."}`);
  });
  on("click", ".vote .why", (link, event) => {
    event.preventDefault();
    answerTo(link.closest(".vote")).scrollIntoView({ block: "center", behavior: "smooth" });
  });

  // By the tables of ui/reading.py.
  function number(typed) {
    const [raised, rewrites, form] = book.numbers;
    let text = typed.replace(RegExp(raised, "g"), "^$&").normalize("NFKD").toLowerCase().trim();
    for (const [pattern, by] of rewrites) text = text.replace(RegExp(pattern, "g"), by.replace(/\\(\d)/g, "$$$1"));
    const [, above, below = 1, percent] = text.match(form) ?? [];
    return +below ? above / below / (percent ? 100 : 1) : NaN;
  }

  function judge({ replies, tolerance, rounded }, x) {
    if (Number.isNaN(x)) return [false, "The answer is a number, such as 0.25 or 1/4."];
    const close = (y, within) => Number.isFinite(x) && Math.abs(x - y) <= within * Math.max(Math.abs(x), Math.abs(y));
    const known = replies.findIndex(([y]) => close(y, tolerance || 1e-12)), [[answer]] = replies;
    if (known >= 0) return [known === 0, replies[known][1]];
    if (!tolerance && Math.abs(x - answer) < 1)
      return [false, "That is close, but the answer is a whole number. Which way should it round?"];
    const read = x.toLocaleString("en", { maximumSignificantDigits: 10 });
    const hint = rounded.includes(x) ? "If you rounded, give more digits."
      : 0 < answer && answer < 1 && close(100 * answer, 0.02) ? "If it is a percentage, divide it by 100."
      : "The hints below may help.";
    return [false, `${read} is too ${x < answer ? "small" : "large"}. ${hint}`];
  }

  on("submit", "form.exercise", (form, event) => {
    event.preventDefault();
    const exercise = JSON.parse(form.dataset.exercise), given = new FormData(form).getAll("answer").join(" ");
    if (!given.trim()) return tell(form, null, "<b>Not attempted.</b> Give your answer first.");
    const [right, text] = exercise.verdicts?.[given] ?? judge(exercise, number(given));
    tell(form, right, `<b>${right ? "Correct" : "Not yet"}.</b> ${text}`);
  });
  on("input", "form.exercise", form => tell(form, null, "")); // It was about another answer.
}
