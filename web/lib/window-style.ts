/** The candidate window's look. A page changes it through the `--yinzi-…` properties and `::part`. */
export const WINDOW_STYLE = `
:host { display: contents !important; }
[part="window"] {
  --background: var(--yinzi-background, Canvas);
  --text: var(--yinzi-text, CanvasText);
  --accent: var(--yinzi-accent, #1a66d2);
  --faint: color-mix(in srgb, var(--text) 66%, transparent);
  --line: color-mix(in srgb, var(--text) 16%, transparent);
  all: initial;
  box-sizing: border-box;
  color-scheme: inherit;
  color: var(--text);
  font: var(--yinzi-font, 17px/1.4 system-ui, sans-serif);
  cursor: default;
  -webkit-user-select: none;
  user-select: none;
  -webkit-tap-highlight-color: transparent;
}
[part="window"].open { display: block; }
[part="window"]:not(.open), [hidden], [part="syllables"]:empty { display: none !important; }
[part="window"][popover] {
  position: fixed;
  width: max-content;
  max-width: calc(100vw - 16px);
  padding: 4px;
  border: 1px solid var(--line);
  border-radius: 10px;
  background: var(--background);
  box-shadow: 0 6px 24px #0003;
}
[part="preedit"] {
  padding: 2px 8px;
  color: var(--faint);
  font-size: 0.85em;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
[part="preedit"]:empty { display: none; }
.selected { color: var(--text); }
.cursor { border-left: 1.5px solid var(--accent); }
.row, [part="candidates"], [part="syllables"] { display: flex; align-items: center; gap: 2px; }
[part="candidates"], [part="syllables"] { flex: 1; flex-wrap: wrap; min-width: 0; }
[part~="candidate"], [part="syllable"], [part="page"] {
  padding: 4px 8px;
  border-radius: 7px;
  cursor: pointer;
  overflow-wrap: anywhere;
}
[part="syllable"] { color: var(--accent); font-size: 0.9em; }
[part="page"] { padding-inline: 6px; color: var(--faint); }
[aria-disabled="true"] { opacity: 0.3; cursor: default; }
[part="label"], [part="comment"] { color: var(--faint); font-size: 0.75em; }
[part="label"]:not(:empty) { margin-right: 0.4em; }
[part="comment"]:not(:empty) { margin-left: 0.4em; }
@media (hover: hover) {
  [part="candidate"]:hover, [part="syllable"]:hover { background: var(--line); }
}
[part~="highlighted"] {
  --faint: currentColor;
  background: var(--accent);
  color: var(--yinzi-accent-text, white);
}
@media (forced-colors: active) {
  [part~="highlighted"] { outline: 2px solid; }
}
.docked :is([part="candidates"], [part="syllables"], [part="preedit"]) {
  flex-wrap: nowrap;
  overflow-x: auto;
  scrollbar-width: none;
  white-space: pre;
}
.docked [part="preedit"]:empty { display: block; height: 1lh; }
.docked :is([part~="candidate"], [part="page"]) { flex: none; padding: 7px 11px; font-size: 1.15em; }
.docked [part="syllable"] { flex: none; padding: 6px 12px; }
@media (pointer: coarse) {
  .docked [part="label"] { display: none; }
}
.spoken { position: fixed; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
`;
