// Ranks pages with BM25 over the index that search.rs writes, and shows a snippet of each hit.
"use strict";

/**
 * @typedef {[
 *   names: string[], href: string, length: number, shard: number, place: number, marks: string[][]
 * ]} IndexedPage
 */
/** @typedef {{ pages: IndexedPage[], stems: [forms: string, postings: string][] }} SearchIndex */
/** @typedef {{ id: string, text: string }} Piece */
/** @typedef {{ forms: Set<string>, counts: Map<number, number>, rarity: number }} Clause */

{
  const HITS_AT_ONCE = 20;
  const SNIPPET_LENGTH = 180;
  /** The parameters `k1` and `b` of BM25. */
  const SATURATION = 1.2;
  const LENGTH_NORMALIZATION = 0.75;
  /** How much a word counts that only starts with what was typed. */
  const PREFIX_WEIGHT = 0.2;
  /** How much the score of a deprecated page counts. */
  const DEPRECATED_WEIGHT = 0.3;

  // Words as `evidence::words` finds them: scripts without spaces are read by the sign.
  const SIGN =
    "[\\u0E00-\\u0EFF\\u1780-\\u17FF\\u3001-\\u30FF\\u3400-\\u9FFF" +
    "\\uAC00-\\uD7A3\\uF900-\\uFAFF\\u{20000}-\\u{323AF}]";
  const WORD = new RegExp(
    `(?=[\\p{Alphabetic}\\p{N}])(?:(${SIGN})|` +
      `(?:(?!${SIGN})[\\p{Alphabetic}\\p{N}\\p{M}])+(?:(?:\\+\\+|#)(?![\\p{L}\\p{N}]))?)`,
    "gu",
  );

  const field = /** @type {HTMLInputElement} */ (document.querySelector(".search input"));
  const status = /** @type {HTMLElement} */ (document.querySelector(".search [role=status]"));
  const list = /** @type {HTMLElement} */ (document.querySelector(".hits"));
  const further = /** @type {HTMLElement} */ (document.querySelector(".further"));

  /** @type {Map<string, Promise<any>>} */
  const loaded = new Map();

  /**
   * Loads a data file once. It is a script, because a page on disk may not fetch JSON.
   * @param {string} name
   */
  const load = (name) => {
    const data =
      loaded.get(name) ??
      new Promise((resolve, reject) => {
        const script = Object.assign(document.createElement("script"), { src: `data/${name}.js` });
        script.addEventListener("data", (event) =>
          resolve(/** @type {CustomEvent} */ (event).detail),
        );
        script.addEventListener("error", () => {
          loaded.delete(name);
          reject(new Error(`${script.src} did not load`));
        });
        document.head.append(script);
      });
    loaded.set(name, data);
    return data;
  };

  /**
   * Drops case and accents, as `fold` in search.rs does for the index.
   * @param {string} text
   */
  const fold = (text) =>
    text
      .normalize("NFKD")
      .toLowerCase()
      .replace(/[\u0300-\u036F]/g, "")
      .normalize("NFC")
      .replaceAll("ß", "ss");

  /**
   * The words of a text. Two signs in a row are one word, as the nearest thing to one.
   * @param {string} text
   */
  const wordsOf = (text) => {
    const found = [...text.matchAll(WORD)];
    return found.flatMap((match, at) => {
      const [before, after] = [found[at - 1], found[at + 1]];
      const joinsNext = match[1] && after?.[1] && after.index === match.index + match[0].length;
      const joinsLast = match[1] && before?.[1] && match.index === before.index + before[0].length;
      const word = joinsNext ? match[0] + after[0] : match[0];
      if (joinsLast && !joinsNext) return [];
      return [{ word, start: match.index, end: match.index + word.length }];
    });
  };

  /**
   * The pages that have a form of `word`, or a word that starts with it.
   * @param {SearchIndex} index
   * @param {string} word
   * @param {boolean} isUnfinished
   * @returns {Clause}
   */
  const clauseFor = (index, word, isUnfinished) => {
    const candidates = index.stems.filter(([forms]) => forms.includes(word));
    const isKnown = candidates.some(([forms]) => forms.split(" ").includes(word));
    const takesPrefixes = (isUnfinished || !isKnown) && word.length > 1;
    const clause = { forms: new Set(), counts: new Map(), rarity: 0 };
    for (const [packed, postings] of candidates) {
      const forms = packed.split(" ");
      const isExact = forms.includes(word);
      if (!isExact && !(takesPrefixes && forms.some((form) => form.startsWith(word)))) continue;
      for (const form of forms) clause.forms.add(form);
      let page = 0;
      for (const posting of postings.split(" ")) {
        const [step, count = 1] = posting.split(":").map(Number);
        page += step;
        clause.counts.set(
          page,
          (clause.counts.get(page) ?? 0) + count * (isExact ? 1 : PREFIX_WEIGHT),
        );
      }
    }
    clause.rarity = Math.log(
      1 + (index.pages.length - clause.counts.size + 0.5) / (clause.counts.size + 0.5),
    );
    return clause;
  };

  /**
   * The best pages first. One whose title is the query leads, even if that has no word, like `$`.
   * @param {IndexedPage[]} pages
   * @param {Clause[]} clauses
   * @param {string} query
   */
  const rank = (pages, clauses, query) => {
    const averageLength = pages.reduce((sum, [, , length]) => sum + length, 0) / pages.length || 1;
    const scored = pages.map((page, number) => {
      const [names, , length, , , marks] = page;
      const damping =
        SATURATION * (1 - LENGTH_NORMALIZATION + (LENGTH_NORMALIZATION * length) / averageLength);
      let score = 0;
      // A page that has more of the query's words goes before one that repeats a few.
      let coverage = 0;
      for (const { counts, rarity } of clauses) {
        const count = counts.get(number) ?? 0;
        score += (rarity * count) / (count + damping);
        coverage += count > 0 ? rarity : 0;
      }
      if (marks.some(([, words]) => words === "Deprecated")) score *= DEPRECATED_WEIGHT;
      const isTitle = names.some((name) => fold(name) === query);
      return { page, score: isTitle ? Number.MAX_VALUE : score * coverage };
    });
    return scored
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .map(({ page }) => page);
  };

  /**
   * The stretch of a page that has most of the query, with its words marked.
   * @param {Piece[]} pieces
   * @param {Clause[]} clauses
   */
  const snippet = (pieces, clauses) => {
    /** @param {Piece} piece */
    const worth = ({ text }) => {
      const folded = fold(text);
      const present = clauses.filter(({ forms }) =>
        [...forms].some((form) => folded.includes(form)),
      );
      // A bare heading says little.
      return (
        present.reduce((sum, { rarity }) => sum + rarity, 0) + Math.min(text.length, 80) / 1000
      );
    };
    const best = pieces
      .map((piece) => ({ piece, worth: worth(piece) }))
      .sort((a, b) => b.worth - a.worth)[0];
    const { id, text } = best?.piece ?? { id: "", text: "" };
    const signs = [...text.matchAll(WORD)].filter((match) => match[1]);
    const singles = signs.map(({ 0: word, index }) => ({
      word,
      start: index,
      end: index + word.length,
    }));
    const matches = [...wordsOf(text), ...singles]
      .sort((a, b) => a.start - b.start)
      .flatMap((found) => {
        const word = fold(found.word);
        const clause = clauses.find(({ forms }) => forms.has(word));
        return clause ? [{ ...found, rarity: clause.rarity }] : [];
      });
    const rarest = matches.toSorted((a, b) => b.rarity - a.rarity)[0]?.start ?? 0;
    const lead = Math.max(0, rarest - SNIPPET_LENGTH / 3);
    const border = text.slice(lead, rarest).search(/\s/);
    const start = lead > 0 ? Math.floor(lead) + border + 1 : 0;
    const end = start + SNIPPET_LENGTH;

    const paragraph = element("p", start > 0 ? "… " : "");
    let position = start;
    for (const match of matches.filter((match) => match.start >= start && match.end <= end)) {
      if (match.end <= position) continue;
      const from = Math.max(position, match.start);
      paragraph.append(text.slice(position, from), element("mark", text.slice(from, match.end)));
      position = match.end;
    }
    const rest = text.slice(position, end);
    paragraph.append(end < text.length ? `${rest.replace(/\s\S{0,20}$/, "")} …` : rest);
    return { id: matches.length > 0 ? id : "", paragraph };
  };

  /**
   * @param {string} tag
   * @param {...(string | Node)} children
   */
  const element = (tag, ...children) => {
    const node = document.createElement(tag);
    node.append(...children);
    return node;
  };

  /**
   * @param {IndexedPage} page
   * @param {Clause[]} clauses
   * @param {string} query
   */
  const hit = async ([names, href, , shard, place, marks], clauses, query) => {
    const { id, paragraph } = snippet((await load(`text-${shard}`))[place], clauses);
    const isAboutIt = names.some((name) => fold(name).includes(query));
    const link = Object.assign(element("a", names[0]), {
      href: id && !isAboutIt ? `${href}#${id}` : href,
    });
    const badges = marks.map(([tone, words]) =>
      Object.assign(element("span", words), { className: `badge ${tone}` }),
    );
    return element("li", element("h2", link, ...badges), paragraph);
  };

  /** @param {number} limit */
  const search = async (limit) => {
    const typed = field.value;
    const query = fold(typed).trim();
    /** @type {SearchIndex} */
    const index = query ? await load("search") : { pages: [], stems: [] };
    const words = wordsOf(query).map(({ word }) => word);
    const clauses = words.map((word, at) =>
      clauseFor(index, word, at === words.length - 1 && !typed.endsWith(" ")),
    );
    const pages = rank(index.pages, clauses, query);
    const hits = await Promise.all(pages.slice(0, limit).map((page) => hit(page, clauses, query)));
    // The reader has typed on meanwhile, and a newer search will show its hits.
    if (typed !== field.value) return;
    list.replaceChildren(...hits);
    further.hidden = pages.length <= limit;
    const found = pages.length === 1 ? "1 page" : `${pages.length || "No"} pages`;
    status.textContent = query ? `${found} for “${typed.trim()}”` : "";
  };

  const update = (limit = HITS_AT_ONCE) =>
    search(limit).catch((error) => {
      status.textContent = `The search failed: ${error.message}`;
    });

  field.addEventListener("input", () => update());
  // The address keeps the query, for the way back from a hit.
  field.addEventListener("change", () =>
    history.replaceState(null, "", `?q=${encodeURIComponent(field.value)}`),
  );
  field.form?.addEventListener("submit", async (event) => {
    event.preventDefault();
    await update();
    list.querySelector("a")?.focus();
  });
  further.addEventListener("click", async () => {
    const shown = list.children.length;
    await update(shown + HITS_AT_ONCE);
    list.querySelectorAll("a")[shown]?.focus();
  });
  field.closest("main")?.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.isComposing) return;
    event.preventDefault();
    const stops = [field, ...list.querySelectorAll("a")];
    stops[stops.findIndex((stop) => stop === document.activeElement) + step]?.focus();
  });

  field.value = new URLSearchParams(location.search).get("q") ?? "";
  field.focus();
  update();
}
