// A search result quotes its page, and must not quote what is folded there.
addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined") return;
  const toText = Search.htmlToText;
  Search.htmlToText = (html, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    page.querySelectorAll("details, .download").forEach((part) => part.remove());
    return toText(page.documentElement.outerHTML, anchor);
  };
});
