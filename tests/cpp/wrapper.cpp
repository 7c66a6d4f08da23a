// yinzi.hpp: ownership, ranges and errors. Valgrind checks that it frees all that it takes.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <yinzi.hpp>

#define CHECK(...) check(__VA_ARGS__, #__VA_ARGS__, __LINE__)

using Strings = std::vector<std::string>;

static void check(bool holds, const char *what, int line) {
  if (holds) return;
  std::cerr << "wrapper.cpp:" << line << ": failed: " << what << '\n';
  std::exit(1);
}

template <class Action>
static YinziStatus status_of(Action action) {
  try {
    action();
    return YINZI_OK;
  } catch (const yinzi::Error &error) {
    CHECK(*error.what());
    return error.status();
  }
}

static Strings all(const yinzi::Texts &texts) { return {texts.begin(), texts.end()}; }

static void candidates_are_a_range() {
  yinzi::Composer composer{yinzi::Model()};
  CHECK(composer.candidates().empty());
  composer.type(std::string("nihao"));
  yinzi::Texts candidates = composer.candidates();
  Strings list = all(candidates);
  CHECK(list.size() > 10 && list[0] == "你好");
  CHECK(all(candidates.slice(2, 5).slice(1, 9)) == Strings(&list[3], &list[7]));
  CHECK(all(candidates.slice(1, SIZE_MAX)).size() == list.size() - 1);
  CHECK(candidates.slice(list.size(), 5).empty() && candidates.slice(SIZE_MAX, 5).empty());
  CHECK(composer.info(0).pinyin == "ni hao" && composer.segments().size() == 2);

  composer.select(std::find(candidates.begin(), candidates.end(), "泥").index());
  CHECK(composer.preedit().find("泥") == 0 && !composer.is_all_selected());
  CHECK(composer.commit_raw() == "泥hao");
  CHECK(composer.punctuate(',') == "，" && !composer.punctuate('7'));
}

static void a_session_gives_views_and_lends_its_composer() {
  yinzi::Session session{yinzi::Model()};
  session.set_option("page_size", "3");
  session.composer().set_context("我买了一本");
  for (char key : std::string("shu")) CHECK(session.press(key));
  yinzi::View view = session.view();
  CHECK(view.preedit == "shu" && view.cursor == 3 && view.segments.size() == 1);
  CHECK(view.candidates.size() == 3 && view.candidates[0].text == "书" && view.has_next_page);
  CHECK(!session.press(yinzi::Key::parse("Control+s")) && !session.turn_page(false));
  CHECK(status_of([&] { session.select(3); }) == YINZI_OUT_OF_RANGE);
  yinzi::Session moved = std::move(session);
  moved.select(0);
  CHECK(moved.view().commit == "书" && moved.composer().context() == "我买了一本书");
}

static void models_open_mapped_and_from_bytes() {
  const char *path = YINZI_FIXTURES "/model-v1.yinzi";
  std::ifstream file(path, std::ios::binary);
  std::string bytes(std::istreambuf_iterator<char>(file), {});
  std::string text = yinzi::Model(path).convert("women");
  CHECK(yinzi::Model::from_bytes(bytes.data(), bytes.size()).convert("women") == text);
  CHECK(yinzi::Model::mapped(path).convert("women") == text);
}

static void errors_are_thrown() {
  yinzi::Composer composer{yinzi::Model()};
  CHECK(status_of([] { yinzi::Model("missing"); }) == YINZI_NOT_FOUND);
  CHECK(status_of([&] { composer.select(0); }) == YINZI_OUT_OF_RANGE);
  CHECK(status_of([&] { composer.type(std::string("a\0b", 3)); }) == YINZI_INVALID_ARGUMENT);
  yinzi::Composer moved = std::move(composer);
  CHECK(status_of([&] { composer.type("a"); }) == YINZI_NULL_ARGUMENT);
  CHECK(moved.convert("Nǐ hǎo") == "你好");
}

static void users_and_dictionaries_join_the_search() {
  std::ofstream("words.txt") << "青鸾峰\tqing luan feng\n错行\tce\n";
  yinzi::Composer composer{yinzi::Model()};
  yinzi::User user("user.db");
  yinzi::ImportReport report = user.import_file("words.txt");
  CHECK(report.taken == 1 && report.skipped.size() == 1 && report.skipped[0].line == 2);
  CHECK(user.words(YINZI_WORD_ADDED).at(0).pinyin == "qing luan feng");
  CHECK(user.status().health == YINZI_HEALTH_OK);
  composer.set_user(&user);
  CHECK(composer.convert("qingluanfeng") == "青鸾峰");
  CHECK(user.forget("青鸾峰"));
  composer.set_user(nullptr);
  CHECK(composer.convert("qingluanfeng") != "青鸾峰");
  composer.attach(yinzi::Dictionary("words.txt"));
  CHECK(composer.convert("qingluanfeng") == "青鸾峰");
}

static void phrases_and_pins_come_first() {
  yinzi::Composer composer{yinzi::Model()};
  yinzi::User user;
  composer.set_user(&user);
  user.add_phrase("qm", "此致\n敬礼");
  CHECK(composer.convert("qm") == "此致\n敬礼");
  composer.type("shi");
  std::string third = all(composer.candidates().slice(2, 1)).at(0);
  composer.pin_candidate(2);
  CHECK(*composer.candidates().begin() == third && composer.is_pinned(0));
  yinzi::Phrase pin = user.phrases().at(1);
  CHECK(pin.code == "shi" && pin.text == third && pin.place == 1 && pin.kind == YINZI_PHRASE_PIN);
  CHECK(composer.unpin_candidate(0) && !user.unpin("shi"));
  CHECK(user.remove_phrase("qm") && user.phrases().empty());
}

static void the_keypads_syllables_are_fixed() {
  yinzi::Session session{yinzi::Model()};
  session.set_option("layout", "t9");
  for (char key : std::string("64426")) CHECK(session.press(key));
  yinzi::View view = session.view();
  CHECK(view.syllables == all(session.composer().syllables()) && !view.syllable_keys.empty());
  size_t mi = std::find(view.syllables.begin(), view.syllables.end(), "mi") - view.syllables.begin();
  session.select_syllable(mi);
  CHECK(session.view().preedit.find("mi ") == 0 && session.composer().unselect_syllable());
  session.composer().select_syllable(mi);
  CHECK(session.unselect_syllable() && session.view().preedit == "ni hao");
}

static void the_host_tells_the_time() {
  yinzi::Composer composer{yinzi::Model()};
  composer.type("rq");
  auto offers_date = [&] {
    Strings page = all(composer.candidates().slice(0, 10));
    return std::count(page.begin(), page.end(), "1970年1月2日") == 1;
  };
  const auto in_beijing = [] { return yinzi::LocalTime{16 * 3600, 8 * 3600}; };
  auto broken = []() -> yinzi::LocalTime { throw std::runtime_error("no time"); };
  composer.set_clock(&broken);
  CHECK(!offers_date());
  composer.set_clock(&in_beijing);
  CHECK(offers_date());
  composer.set_clock(nullptr);
  CHECK(!offers_date());
}

static void a_reranker_reorders() {
  yinzi::Composer composer{yinzi::Model()};
  yinzi::Reranker likes_it(YINZI_FIXTURES "/reranker/tiny.yinzi");
  composer.set_reranker(&likes_it);
  CHECK(composer.convert("tahenhao") == "它很好");
}

static void scorers_score() {
  yinzi::Scorer scorer{yinzi::Model()};
  CHECK(scorer.log10("今天天气很好") > scorer.log10("气好天很天今"));
  double sum = 0;
  for (const yinzi::Word &word : scorer.words("今天天气很好")) sum += word.log10;
  CHECK(std::abs(sum - scorer.score("今天天气很好").log10) < 1e-4);
}

int main() {
  candidates_are_a_range();
  a_session_gives_views_and_lends_its_composer();
  models_open_mapped_and_from_bytes();
  errors_are_thrown();
  users_and_dictionaries_join_the_search();
  phrases_and_pins_come_first();
  the_keypads_syllables_are_fixed();
  the_host_tells_the_time();
  a_reranker_reorders();
  scorers_score();
}
