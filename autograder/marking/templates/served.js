// Keeps marks in the gradebook. A change waits in the browser's memory until the server has it.
const store = (() => {
  const RETRY_MS = 2000;
  const REFRESH_MS = 60000;
  const NAME = "svm-course marker"; // formgrader's page reads it too.
  const outbox = memory.names("unsent ").map((name) => ({ name, change: memory.get(name) }));
  const texts = new Map();
  const asked = new Set();
  let marker = DATA.marker;
  let sent = Date.now();
  try {
    marker = localStorage.getItem(NAME) || marker;
  } catch {}

  async function ask(action, body) {
    const response = await fetch(DATA.api + action, {
      method: "POST",
      headers: { "X-XSRFToken": DATA.xsrf },
      body: JSON.stringify(body),
    });
    if (response.status === 409) throw new Error((await response.json()).error);
    if (response.status === 403)
      throw new Error("Open the address that `svm-course mark` printed.");
    if (!response.ok) throw new Error(`The server answered ${response.status}.`);
    return response.json();
  }

  const why = (error) =>
    error instanceof TypeError ? "Is `svm-course mark` still running?" : error.message;

  // One at a time, so that an older state of the class never lands on a newer mark.
  let last = Promise.resolve();
  function inTurn(work) {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  }

  function showRefusal(name) {
    const { text, question, id } = memory.get(name) ?? {};
    if (text)
      announce(text, { show: () => goTo(question, id), dismissed: () => memory.set(name, null) });
  }

  async function send() {
    let refused = false;
    while (outbox.length) {
      const { name, change } = outbox[0];
      let reply;
      try {
        // Another tab may have sent it.
        reply = memory.works && !memory.get(name) ? {} : await ask("mark", change);
      } catch (error) {
        const kept = memory.works ? "kept in this browser" : "lost if this tab is closed";
        const changes = counted(outbox.length, "change");
        showTrouble(`Not saved: ${changes}, ${kept}. Trying again. ${why(error)}`);
        $("#saving").textContent = "Not saved";
        throw error;
      }
      const fresh = (reply.comments ?? []).filter(([text]) => !drawnComments.has(text));
      fresh.forEach((pair) => drawnComments.set(...pair));
      if (fresh.length && here.answer) drawTools();
      if (reply.refused) {
        refused = true;
        const text = `Not saved: ${described(change)}, because ${reply.refused}.`;
        const note = `refused ${change.question} ${change.ids[0]}`;
        const isNews = memory.get(note)?.text !== text;
        memory.set(note, { text, question: change.question, id: change.ids[0] });
        if (!memory.works) announce(text);
        else if (isNews) showRefusal(note);
      }
      outbox.shift();
      memory.set(name, null);
    }
    showTrouble("");
    $("#saving").textContent = "Saved";
    if (refused) await read();
  }

  async function read() {
    const state = await ask("state", {});
    for (const { change } of outbox) {
      const question = state.questions.find(({ name }) => name === change.question);
      for (const answer of question?.answers ?? []) {
        const isIt = answer.work === change.work && change.ids.includes(answer.id);
        if (isIt && alike(answer.marking, change.seen)) answer.marking = change.marking;
      }
    }
    takeState(state);
  }

  const flush = () => inTurn(send).catch(() => {});
  const refresh = () => inTurn(read).catch(() => {});
  const change = (action, body) =>
    inTurn(async () => {
      try {
        await send();
        await ask(action, { ...body, marker });
      } catch (error) {
        throw new Error(`Not saved. ${why(error)}`);
      } finally {
        await read().catch(() => {});
      }
    });

  return {
    finished: "Next: `svm-course feedback` and `export`.",
    get marker() {
      return marker;
    },
    set marker(name) {
      marker = name || DATA.marker;
      try {
        localStorage.setItem(NAME, marker);
      } catch {}
    },
    refresh,
    whose: (key) => ask("whose", { key }),
    async start() {
      $("#empty").hidden = false;
      $("#empty").textContent = "Putting like answers together…";
      memory.names("refused ").forEach(showRefusal);
      await flush();
      await inTurn(read).catch((error) => ($("#empty").textContent = why(error)));
      setInterval(() => outbox.length && !$("#trouble").hidden && flush(), RETRY_MS);
      setInterval(() => document.hidden || refresh(), REFRESH_MS);
      addEventListener("focus", refresh);
      addEventListener("pageshow", (event) => event.persisted && refresh());
      addEventListener("beforeunload", (event) => {
        const atRisk = !memory.works || !$("#trouble").hidden;
        if (outbox.length && atRisk) event.preventDefault();
      });
    },
    save(made) {
      const name = `unsent ${(sent = Math.max(sent + 1, Date.now()))}`;
      outbox.push({ name, change: { ...made, marker } });
      memory.set(name, outbox.at(-1).change);
      $("#saving").textContent = "Saving…";
      flush();
    },
    text: (question, answer) => texts.get(`${question.name} ${answer.id} ${answer.work}`),
    async fetchTexts(question, answers) {
      const keyOf = (answer) => `${question.name} ${answer.id} ${answer.work}`;
      const wanted = answers.filter((answer) => !asked.has(keyOf(answer)));
      if (!wanted.length) return;
      wanted.forEach((answer) => asked.add(keyOf(answer)));
      try {
        const found = await ask("texts", { question: question.name, ids: wanted.map((a) => a.id) });
        for (const key in found) texts.set(`${question.name} ${key}`, found[key]);
        // An answer has changed since the page last heard of the class.
        if (wanted.some((answer) => !texts.has(keyOf(answer)))) refresh();
      } catch {
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        wanted.forEach((answer) => asked.delete(keyOf(answer)));
      }
      if (wanted.some((answer) => answer.id === here.answer?.id)) draw();
    },
    reword: (question, old, wording) =>
      change("reword", { question: question.name, old, new: wording }),
    editLine: (question, key, seen, line) =>
      change("line", { question: question.name, key, seen, line }),
  };
})();
