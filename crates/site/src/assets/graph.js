// Draws the map that map.rs has laid out. Labels go to the best-connected pages that have room.
"use strict";

/**
 * A page. For a hub, `reach` is the distance to the furthest page of its group.
 * @typedef {{
 *   title: string, href: string, x: number, y: number, hub: number, links: number[], reach: number
 * }} MapNode
 */

document.addEventListener("data", (event) => {
  /** Lengths are in CSS pixels. */
  const LABEL_HEIGHT = 16;
  /** A pointer picks the closest dot within this distance. */
  const PICK_DISTANCE = 14;
  /** A pointer that moves further than this drags the map, and does not click. */
  const MAX_CLICK_MOVEMENT = 5;
  const KEY_PAN_DISTANCE = 60;
  const KEY_ZOOM_FACTOR = 1.4;
  const MAX_LABEL_LENGTH = 30;
  const MAX_LABELS = 90;
  /** The size of a cell when the map is zoomed in all the way. */
  const MAX_SCALE = 170;
  const ROW_HEIGHT = Math.sqrt(3) / 2;

  const { detail } = /** @type {CustomEvent<{ nodes: MapNode[], bundles: number[][] }>} */ (event);
  const nodes = detail.nodes.map((node) => ({
    ...node,
    x: node.x / 2,
    y: node.y * ROW_HEIGHT,
    reach: 0,
  }));
  const map = /** @type {HTMLElement} */ (document.querySelector(".map"));
  const panel = /** @type {HTMLElement} */ (map.querySelector(".chosen"));
  const canvas = /** @type {HTMLCanvasElement} */ (map.querySelector("canvas"));
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

  /** The point in the middle of the canvas, and the pixels for a cell. */
  const view = { x: 0, y: 0, scale: 1 };
  let size = { width: 0, height: 0 };
  let minScale = 1;
  /** @type {MapNode | undefined} */
  let chosen;
  /** @type {MapNode | undefined} */
  let hovered;
  let frame = 0;

  /** @param {MapNode} node */
  const onScreen = (node) => ({
    x: (node.x - view.x) * view.scale + size.width / 2,
    y: (node.y - view.y) * view.scale + size.height / 2,
  });

  /** @param {MapNode} node */
  const isHub = (node) => nodes[node.hub] === node;

  /** @param {MapNode} node */
  const dotRadius = (node) =>
    Math.min(view.scale * (isHub(node) ? 0.42 : 0.27), isHub(node) ? 8 : 5);

  /** @param {MapNode} hub */
  const groupRadius = (hub) => (hub.reach + 0.6) * view.scale;

  const isClose = () => view.scale > 2.5 * LABEL_HEIGHT;

  const hubs = nodes.filter(isHub);
  const pairs = nodes.flatMap((node, at) =>
    node.links.filter((to) => to > at).map((to) => [node, nodes[to]]),
  );
  const bundles = detail.bundles.map((pair) => pair.map((hub) => nodes[hub]));
  for (const node of nodes) {
    const hub = nodes[node.hub];
    hub.reach = Math.max(hub.reach, Math.hypot(node.x - hub.x, node.y - hub.y));
  }

  /**
   * A canvas cannot read `light-dark()`, so the browser resolves it on the element.
   * @param {string} name
   */
  const colour = (name) => {
    canvas.style.color = `var(--${name})`;
    return getComputedStyle(canvas).color;
  };

  /**
   * @param {MapNode[][]} pairs
   * @param {string} name
   * @param {number} opacity
   */
  const drawLinks = (pairs, name, opacity) => {
    Object.assign(pen, {
      strokeStyle: colour(name),
      globalAlpha: opacity,
      lineWidth: 1 / devicePixelRatio,
    });
    for (const pair of pairs) {
      const [from, to] = pair.map(onScreen);
      pen.beginPath();
      pen.moveTo(from.x, from.y);
      pen.lineTo(to.x, to.y);
      pen.stroke();
    }
    pen.globalAlpha = 1;
  };

  /**
   * @param {MapNode[]} some
   * @param {string} name
   */
  const drawDiscs = (some, name, radiusOf = dotRadius) => {
    pen.fillStyle = colour(name);
    for (const node of some) {
      const { x, y } = onScreen(node);
      pen.beginPath();
      pen.arc(x, y, radiusOf(node), 0, 2 * Math.PI);
      pen.fill();
    }
  };

  /**
   * @param {MapNode[]} candidates Earlier ones win where labels would overlap.
   * @param {(node: MapNode) => number} radiusOf
   */
  const drawLabels = (candidates, radiusOf) => {
    const font = `500 12px ${getComputedStyle(canvas).fontFamily}`;
    const fillStyle = colour("ink");
    const strokeStyle = colour("paper");
    Object.assign(pen, {
      font,
      fillStyle,
      strokeStyle,
      lineWidth: 4,
      lineJoin: "round",
      textAlign: "center",
    });
    /** @type {{ x: number, y: number, reach: number }[]} */
    const placed = [];
    for (const node of candidates.slice(0, 4 * MAX_LABELS)) {
      const signs = [...node.title];
      const label =
        signs.length > MAX_LABEL_LENGTH
          ? `${signs.slice(0, MAX_LABEL_LENGTH - 1).join("")}…`
          : node.title;
      const reach = pen.measureText(label).width / 2 + 7;
      const { x: centre, y: middle } = onScreen(node);
      const x = Math.max(reach, Math.min(centre, size.width - reach));
      const y = [middle - radiusOf(node) - 4, middle + radiusOf(node) + 13].find((y) =>
        placed.every(
          (it) => Math.abs(it.y - y) >= LABEL_HEIGHT || Math.abs(it.x - x) >= it.reach + reach,
        ),
      );
      if (y === undefined || !isVisible(node)) continue;
      pen.strokeText(label, x, y);
      pen.fillText(label, x, y);
      placed.push({ x, y, reach });
      if (placed.length === MAX_LABELS) break;
    }
  };

  /** @param {MapNode} node */
  const isVisible = (node) => {
    const { x, y } = onScreen(node);
    return x > 0 && x < size.width && y > 0 && y < size.height;
  };

  const draw = () => {
    frame = 0;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, size.width, size.height);
    const visible = nodes.filter(isVisible);
    const visibleHubs = visible.filter(isHub);
    const members = visible.filter((node) => !isHub(node));
    const active = hovered ?? chosen;
    const near = active ? [active, ...active.links.map((other) => nodes[other])] : [];
    // From afar, one line stands for all links between two groups.
    // The more lines, the fainter each is.
    const lines = isClose() ? pairs.filter((pair) => pair.every(isVisible)) : bundles;
    drawLinks(lines, "faint", Math.min(active ? 0.4 : 0.9, 8 / Math.sqrt(lines.length)));
    drawDiscs(isClose() ? [] : hubs, "panel", groupRadius);
    drawDiscs(members, "faint");
    drawDiscs(visibleHubs, active ? "faint" : "link");
    drawLinks(
      near.map((node) => [near[0], node]),
      "link",
      0.8,
    );
    drawDiscs(near, "link");
    const labelled = active ? near : [...visibleHubs, ...(isClose() ? members : [])];
    const hasRoomBetweenGroups = !active && !isClose() && view.scale > LABEL_HEIGHT;
    drawLabels(labelled, hasRoomBetweenGroups ? groupRadius : dotRadius);
  };

  const redraw = () => {
    if (!frame) frame = requestAnimationFrame(draw);
  };

  /**
   * Moves and zooms the view so that it shows these nodes.
   * @param {MapNode[]} some
   */
  const fit = (some) => {
    const xs = some.map(({ x }) => x).sort((a, b) => a - b);
    const ys = some.map(({ y }) => y).sort((a, b) => a - b);
    const width = xs[xs.length - 1] - xs[0];
    const height = ys[ys.length - 1] - ys[0];
    const margin = Math.min(1.2 + Math.max(width, height) / 8, 6);
    const scale = Math.min(
      size.width / (width + margin),
      size.height / (height + margin),
      MAX_SCALE,
    );
    Object.assign(view, { x: xs[0] + width / 2, y: ys[0] + height / 2, scale });
  };

  /**
   * @param {number} right
   * @param {number} down
   */
  const pan = (right, down) => {
    view.x += right / view.scale;
    view.y += down / view.scale;
    redraw();
  };

  /**
   * Zooms around a point of the canvas.
   * @param {number} factor
   */
  const zoom = (factor, x = size.width / 2, y = size.height / 2) => {
    pan(x - size.width / 2, y - size.height / 2);
    view.scale = Math.max(minScale, Math.min(view.scale * factor, MAX_SCALE));
    pan(size.width / 2 - x, size.height / 2 - y);
  };

  /**
   * Lists a page's neighbours as buttons, by which the keyboard can walk the graph.
   * @param {MapNode | undefined} node
   */
  const choose = (node) => {
    chosen = node;
    panel.replaceChildren();
    redraw();
    if (!node) return;
    const heading = document.createElement("h2");
    heading.append(
      Object.assign(document.createElement("a"), { href: node.href, textContent: node.title }),
    );
    panel.append(heading);
    for (const other of node.links.map((link) => nodes[link])) {
      const button = Object.assign(document.createElement("button"), { textContent: other.title });
      button.addEventListener("click", () => visit(other));
      panel.append(button);
    }
  };

  /** @param {MapNode} node */
  const visit = (node) => {
    choose(node);
    fit([node, ...node.links.map((link) => nodes[link])]);
    panel.querySelector("a")?.focus({ preventScroll: true });
  };

  /** @param {MouseEvent} pointer */
  const nodeAt = ({ offsetX, offsetY }) => {
    /** @type {MapNode | undefined} */
    let closest;
    let shortest = PICK_DISTANCE;
    for (const node of nodes) {
      const { x, y } = onScreen(node);
      const distance = Math.hypot(x - offsetX, y - offsetY);
      if (distance < shortest) {
        closest = node;
        shortest = distance;
      }
    }
    return closest;
  };

  let drag = { x: 0, y: 0, distance: 0 };
  canvas.addEventListener("pointerdown", ({ clientX, clientY, pointerId }) => {
    drag = { x: clientX, y: clientY, distance: 0 };
    canvas.setPointerCapture(pointerId);
  });
  canvas.addEventListener("pointermove", (pointer) => {
    if (pointer.buttons && pointer.isPrimary) {
      const right = drag.x - pointer.clientX;
      const down = drag.y - pointer.clientY;
      drag = {
        x: pointer.clientX,
        y: pointer.clientY,
        distance: drag.distance + Math.hypot(right, down),
      };
      pan(right, down);
    } else if (hovered !== nodeAt(pointer)) {
      hovered = nodeAt(pointer);
      canvas.style.cursor = hovered ? "pointer" : "";
      redraw();
    }
  });
  canvas.addEventListener("pointerleave", () => {
    hovered = undefined;
    redraw();
  });
  canvas.addEventListener("click", (pointer) => {
    if (drag.distance < MAX_CLICK_MOVEMENT) choose(nodeAt(pointer));
  });
  canvas.addEventListener(
    "wheel",
    (wheel) => {
      // A plain wheel scrolls the page, until the map has been clicked.
      if (!wheel.ctrlKey && document.activeElement !== canvas) return;
      wheel.preventDefault();
      zoom(Math.exp(-wheel.deltaY / 300), wheel.offsetX, wheel.offsetY);
    },
    { passive: false },
  );
  canvas.addEventListener("keydown", (key) => {
    const action = {
      ArrowLeft: () => pan(-KEY_PAN_DISTANCE, 0),
      ArrowRight: () => pan(KEY_PAN_DISTANCE, 0),
      ArrowUp: () => pan(0, -KEY_PAN_DISTANCE),
      ArrowDown: () => pan(0, KEY_PAN_DISTANCE),
      "+": () => zoom(KEY_ZOOM_FACTOR),
      "-": () => zoom(1 / KEY_ZOOM_FACTOR),
      Enter: () => visit(chosen ?? nodes[0]),
      Escape: () => {
        choose(undefined);
        fit(nodes);
      },
    }[key.key];
    if (!action || key.ctrlKey || key.metaKey || key.altKey) return;
    key.preventDefault();
    action();
  });
  for (const button of map.querySelectorAll("button")) {
    button.addEventListener("click", () => zoom(Number(button.value)));
  }
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  document.querySelector(".theme")?.addEventListener("click", redraw);

  const resize = () => {
    size = { width: canvas.clientWidth, height: canvas.clientHeight };
    Object.assign(canvas, {
      width: size.width * devicePixelRatio,
      height: size.height * devicePixelRatio,
    });
  };

  map.hidden = false;
  resize();
  fit(nodes);
  minScale = view.scale / 2;
  const named = nodes.find(({ href }) => new URL(`#${href}`, location.href).hash === location.hash);
  if (named) visit(named);
  new ResizeObserver(() => {
    resize();
    draw();
  }).observe(canvas);
});
