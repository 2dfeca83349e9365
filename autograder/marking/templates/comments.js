// A question's comments are those that its answers have. Each keeps its key in this browser.
const COMMENT_KEYS = [..."qwertyuiofghjl"];
const MOST_LISTED = 60;
const banks = new Map();
const drawnComments = new Map(); // An assistant's new comments have no renderer, and stay as typed.

function usesOf(question) {
  const uses = new Map(question.comments.map(([text]) => [text, 0]));
  for (const { marking } of question.answers) {
    for (const text of marking.comments) uses.set(text, (uses.get(text) ?? 0) + 1);
  }
  return uses;
}

// The comments by key. One that nobody has gives up its key when the page is next opened.
function bankOf(question, uses = usesOf(question)) {
  const name = `comments ${question.name}`;
  if (!banks.has(name))
    banks.set(
      name,
      (memory.get(name) ?? []).map((t) => (uses.has(t) ? t : null)),
    );
  const bank = banks.get(name);
  const known = new Set(bank);
  const added = [...uses.keys()].filter((text) => !known.has(text) && text.trim());
  for (const text of added.sort((one, other) => uses.get(other) - uses.get(one))) {
    bank[bank.includes(null) ? bank.indexOf(null) : bank.length] = text;
  }
  if (added.length) memory.set(name, bank);
  return bank;
}

async function rewordComment(question, old, wording) {
  const bank = bankOf(question);
  const before = [...bank];
  if (bank.includes(old)) bank[bank.indexOf(old)] = bank.includes(wording) ? null : wording || null;
  try {
    await store.reword(question, old, wording);
  } catch (error) {
    bank.splice(0, bank.length, ...before);
    throw error;
  }
  memory.set(`comments ${question.name}`, bank);
}

// A blank line is what parts two comments in the gradebook.
function asComment(typed) {
  const text = new TextDecoder().decode(new TextEncoder().encode(typed));
  return text.trim().replace(/\n\s*\n/g, "\n");
}

function keyOfComment(place) {
  const letter = COMMENT_KEYS[place % COMMENT_KEYS.length].toUpperCase();
  return [letter, `⇧${letter}`][Math.floor(place / COMMENT_KEYS.length)] ?? "";
}

function commentForKey(question, event) {
  const place = COMMENT_KEYS.indexOf(event.key.toLowerCase());
  return place < 0 ? null : bankOf(question)[place + (event.shiftKey ? COMMENT_KEYS.length : 0)];
}

const face = (text) =>
  drawnComments.has(text)
    ? make("span", { innerHTML: drawnComments.get(text) })
    : make("span", {}, text);

function commentItems(question, given, sought) {
  const uses = usesOf(question);
  const matches = (text) => text.toLowerCase().includes(sought.trim().toLowerCase());
  return bankOf(question, uses)
    .map((text, place) => ({ text, key: keyOfComment(place) }))
    .filter(({ text }) => text && (given.includes(text) || matches(text)))
    .filter(({ text }, place) => place < MOST_LISTED || given.includes(text))
    .map(({ text, key }) =>
      choice(key, face(text), uses.get(text) ? `×${uses.get(text)}` : "", given.includes(text), {
        toggle() {
          $("#comment").value = "";
          commitDrafts();
          toggleComment(text);
        },
        edit: () => editComment(question, text),
      }),
    );
}

function choice(key, label, figure, isOn, { toggle, edit }) {
  const parts = [make("kbd", {}, key), label, make("b", {}, figure)];
  const button = make("button", { className: "choice", onclick: toggle }, ...parts);
  button.setAttribute("aria-pressed", isOn);
  const editor = edit ? [make("button", { className: "edit", onclick: edit }, "Edit")] : [];
  return make("li", {}, button, ...editor);
}
