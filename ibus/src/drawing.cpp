#include "drawing.h"

namespace yinzi_ibus {
namespace {

constexpr guint kCommentColour = 0x888888;
// A longer candidate loses its middle, or the list would not fit on the screen.
constexpr glong kMaxCharacters = 36;

IBusText *text_of(const std::string &text) { return ibus_text_new_from_string(text.c_str()); }

// By the time that an engine hears of a lost focus, its commits go to the next field. So IBus is
// asked to commit the preedit itself, which must then leave out the spaces that were never typed.
void draw_preedit(IBusEngine *engine, const yinzi::View &view) {
  std::string typed = view.preedit;
  size_t cursor = view.cursor_characters;
  for (size_t i = view.segments.size(); i-- > 1;) {
    size_t gap = view.segments[i - 1].end;
    if (view.segments[i].start != gap + 1 || typed[gap] != ' ') continue;
    typed.erase(gap, 1);
    if (gap < view.cursor) cursor--;
  }
  IBusText *text = text_of(typed);
  guint length = ibus_text_get_length(text);
  ibus_text_append_attribute(text, IBUS_ATTR_TYPE_UNDERLINE, IBUS_ATTR_UNDERLINE_SINGLE, 0, length);
  IBusPreeditFocusMode mode = length ? IBUS_ENGINE_PREEDIT_COMMIT : IBUS_ENGINE_PREEDIT_CLEAR;
  ibus_engine_update_preedit_text_with_mode(engine, text, cursor, length > 0, mode);
}

// The line above the candidates shows how the keys are split. On the keypad it goes on with what the
// next digits can mean, each after the key that fixes it.
void draw_syllables(IBusEngine *engine, const yinzi::View &view) {
  std::string line = view.preedit;
  if (view.cursor < line.size()) line.insert(view.cursor, "|");
  const char *key = view.syllable_keys.c_str();
  for (size_t i = 0; *key; i++, key = g_utf8_next_char(key))
    line += "   " + std::string(key, g_utf8_next_char(key) - key) + ". " + view.syllables.at(i);
  ibus_engine_update_auxiliary_text(engine, text_of(line), !line.empty());
}

// A custom phrase may have several lines.
std::string for_list(const std::string &text) {
  std::string line;
  glong length = g_utf8_strlen(text.c_str(), -1), half = kMaxCharacters / 2, place = 0;
  for (const char *at = text.c_str(); *at; at = g_utf8_next_char(at), place++) {
    bool is_cut = length > kMaxCharacters && place >= half && place <= length - half;
    if (is_cut) line += place == half ? "…" : "";
    else if (*at == '\n') line += "↵";
    else if (g_ascii_iscntrl(*at)) line += ' ';
    else line.append(at, g_utf8_next_char(at) - at);
  }
  return line;
}

IBusText *with_comment(const yinzi::Choice &choice, bool is_highlighted) {
  std::string word = for_list(choice.text);
  if (choice.comment.empty()) return text_of(word);
  IBusText *text = text_of(word + " (" + for_list(choice.comment) + ")");
  // Grey cannot be read on the highlight's colour.
  if (is_highlighted) return text;
  ibus_text_append_attribute(text, IBUS_ATTR_TYPE_FOREGROUND, kCommentColour,
                             g_utf8_strlen(word.c_str(), -1), ibus_text_get_length(text));
  return text;
}

// A panel offers its arrows only if the table goes on, so blanks stand for the neighbouring pages.
void draw_candidates(IBusEngine *engine, const yinzi::View &view, bool is_vertical) {
  guint size = view.candidates.size(), before = view.page > 0 ? size : 0;
  if (size == 0) return ibus_engine_hide_lookup_table(engine);
  IBusLookupTable *table = ibus_lookup_table_new(size, 0, TRUE, FALSE);
  for (guint i = 0; i < before; i++) ibus_lookup_table_append_candidate(table, text_of(""));
  for (guint i = 0; i < size; i++) {
    const yinzi::Choice &choice = view.candidates[i];
    ibus_lookup_table_append_candidate(table, with_comment(choice, i == view.highlight));
    // A panel would put a number of its own in place of an empty label.
    ibus_lookup_table_append_label(table, text_of(choice.label.empty() ? " " : choice.label));
  }
  if (view.has_next_page) ibus_lookup_table_append_candidate(table, text_of(""));
  ibus_lookup_table_set_cursor_pos(table, before + view.highlight);
  ibus_lookup_table_set_orientation(
      table, is_vertical ? IBUS_ORIENTATION_VERTICAL : IBUS_ORIENTATION_HORIZONTAL);
  ibus_engine_update_lookup_table(engine, table, TRUE);
}

}  // namespace

void draw(IBusEngine *engine, const yinzi::View &view, bool is_vertical) {
  draw_preedit(engine, view);
  draw_syllables(engine, view);
  draw_candidates(engine, view, is_vertical);
}

void commit(IBusEngine *engine, const std::string &text) {
  // Some applications reset after a commit, which would commit the old preedit too.
  draw_preedit(engine, {});
  ibus_engine_commit_text(engine, text_of(text));
}

}  // namespace yinzi_ibus
