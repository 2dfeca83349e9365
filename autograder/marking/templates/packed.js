// Keeps an assistant's marks in the browser, and hands them over as a file.
const store = (() => {
  const nameOf = (question, id) => `mark ${question} ${id}`;
  const answers = new Map(
    DATA.questions.flatMap((q) => q.answers.map((answer) => [nameOf(q.name, answer.id), answer])),
  );
  const marks = new Map();
  let inFile = memory.get("in file") ?? 0;
  let latest = 0;

  // The newer of two marks wins, be it from this tab, another one or a file.
  function take(mark) {
    const name = mark && nameOf(mark.question, mark.id);
    if (!answers.has(name) || mark.changed <= (marks.get(name)?.changed ?? 0)) return;
    marks.set(name, mark);
    answers.get(name).marking = mark.marking;
    latest = Math.max(latest, mark.changed);
    if (memory.get(name)?.changed !== mark.changed) memory.set(name, mark);
  }

  const takeRemembered = () => memory.names("mark ").forEach((name) => take(memory.get(name)));

  function showStatus() {
    const status = latest > inFile ? "Not yet in a file" : latest ? "All in your file" : "";
    $("#saving").textContent = status;
    if (!memory.works) {
      showTrouble(
        "This browser will not remember your marks. Press Save marks before you close it.",
      );
    }
  }

  function recall() {
    takeRemembered();
    takeState({ questions: DATA.questions, reviews: [] });
    showStatus();
  }

  function adler32(value) {
    let [low, high] = [1, 0];
    const keys = [
      "changed",
      "comments",
      "id",
      "in_doubt",
      "marking",
      "points",
      "question",
      "ticks",
    ];
    for (const byte of new TextEncoder().encode(JSON.stringify(value, keys).normalize())) {
      low = (low + byte) % 65521;
      high = (high + low) % 65521;
    }
    return high * 65536 + low;
  }

  function saveFile() {
    commitDrafts();
    takeRemembered();
    const all = [...marks.values()];
    const text = JSON.stringify({ pack: DATA.key, marks: all, checksum: adler32(all) });
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    make("a", { href, download: DATA.file }).click();
    memory.set("in file", (inFile = latest));
    showStatus();
  }

  async function loadFile(file) {
    $("#help-dialog").close();
    try {
      const saved = JSON.parse(await file.text());
      if (saved.pack !== DATA.key || saved.checksum !== adler32(saved.marks)) throw new Error();
      saved.marks.forEach(take);
      recall();
    } catch {
      announce(`${file.name} is damaged, or was not saved from this pack. Nothing was loaded.`);
    }
  }

  function save({ question, ids, marking }) {
    const changed = Math.max(Date.now(), latest + 1);
    ids.forEach((id) => take({ question, id, marking, changed }));
    showStatus();
  }

  return {
    finished: "Press Save marks, and send that file to the instructor.",
    marker: DATA.marker,
    start() {
      $("h1").append(` · ${DATA.marker}`);
      $("#save-file").onclick = saveFile;
      $("#load-file").onchange = ({ target }) => target.files[0] && loadFile(target.files[0]);
      addEventListener("keydown", (event) => {
        if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s") {
          event.preventDefault();
          saveFile();
        }
      });
      addEventListener(
        "storage",
        ({ key }) => key?.startsWith(`${memory.prefix}mark `) && recall(),
      );
      addEventListener("pageshow", (event) => event.persisted && recall());
      addEventListener("beforeunload", (event) => {
        if (!memory.works && latest > inFile) event.preventDefault();
      });
      recall();
    },
    save,
    text: (question, answer) => ({ html: DATA.texts[question.name][answer.work], notes: [] }),
    fetchTexts() {},
    async reword(question, old, wording) {
      question.comments = question.comments.filter(([text]) => text !== old);
      for (const { id, marking } of question.answers) {
        if (!marking.comments.includes(old)) continue;
        const comments = new Set(marking.comments.map((one) => (one === old ? wording : one)));
        const reworded = { ...marking, comments: [...comments].filter(Boolean) };
        save({ question: question.name, ids: [id], marking: reworded });
      }
      recall();
    },
  };
})();
