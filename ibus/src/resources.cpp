#include "resources.h"

#include <algorithm>
#include <filesystem>

namespace yinzi_ibus {
namespace {

namespace fs = std::filesystem;

// The keys of the schema that are not options of the session.
const std::set<std::string> kOwnKeys{"learning", "model", "orientation", "reranker"};

// A setting as the library's options take it.
std::string text_of(GSettings *settings, const char *key) {
  g_autoptr(GVariant) value = g_settings_get_value(settings, key);
  switch (g_variant_classify(value)) {
    case G_VARIANT_CLASS_BOOLEAN:
      return g_variant_get_boolean(value) ? "on" : "off";
    case G_VARIANT_CLASS_INT32:
      return std::to_string(g_variant_get_int32(value));
    case G_VARIANT_CLASS_ARRAY: {
      g_auto(GStrv) flags = g_variant_dup_strv(value, nullptr);
      g_autofree char *joined = g_strjoinv(",", flags);
      return *joined ? joined : "none";
    }
    default:
      return g_variant_get_string(value, nullptr);
  }
}

// The fcitx5 add-on's folder, so that both front ends know the same words.
fs::path user_folder() {
  const char *moved = g_getenv("FCITX_DATA_HOME");
  return (moved && *moved ? moved : fs::path(g_get_user_data_dir()) / "fcitx5") / "yinzi";
}

// A library without a built-in model installs the file instead.
std::string installed_model() {
  std::vector<fs::path> folders{g_get_user_data_dir()};
  for (auto folder = g_get_system_data_dirs(); *folder; folder++) folders.emplace_back(*folder);
  for (const fs::path &folder : folders) {
    std::string path = folder / "yinzi/default.yinzi";
    if (g_file_test(path.c_str(), G_FILE_TEST_EXISTS)) return path;
  }
  return "";
}

}  // namespace

void Resources::attempt(const std::function<void()> &action) {
  try {
    action();
  } catch (const std::exception &error) {
    // A file's name need not be UTF-8, which D-Bus insists on.
    g_autofree char *message = g_utf8_make_valid(error.what(), -1);
    if (troubles_.insert(message).second) g_warning("%s", message);
  }
}

void Resources::load() {
  troubles_.clear();
  is_vertical_ = text_of(settings_, "orientation") == "vertical";
  open_model();
  for (auto open : {&Resources::open_reranker, &Resources::open_user, &Resources::open_dictionaries})
    attempt([&] { (this->*open)(); });
}

void Resources::flush() {
  if (user_) attempt([&] { user_->flush(); });
}

void Resources::open_model() {
  model_.reset();
  for (const std::string &path : {text_of(settings_, "model"), installed_model()})
    if (!model_ && !path.empty()) attempt([&] { model_.emplace(path); });
  if (!model_) attempt([&] { model_.emplace(); });
}

void Resources::open_reranker() {
  reranker_.reset();
  std::string path = yinzi::Reranker::find();
  if (g_settings_get_boolean(settings_, "reranker") && !path.empty()) reranker_.emplace(path);
}

void Resources::open_user() {
  if (!g_settings_get_boolean(settings_, "learning")) return user_.reset();
  if (user_) return;
  // If this fails, opening the store says why.
  g_mkdir_with_parents(user_folder().c_str(), 0700);
  user_.emplace((user_folder() / "user.db").string());
  auto log = [](void *, YinziHealth, const char *message) { g_warning("%s", message); };
  yinzi::check(yinzi_user_set_log(user_->get(), log, nullptr));
}

void Resources::open_dictionaries() {
  dictionaries_.clear();
  fs::path folder = user_folder() / "dictionaries";
  if (!model_ || !fs::is_directory(folder)) return;
  for (const fs::path &file : std::set<fs::path>(fs::directory_iterator(folder), {}))
    attempt([&] {
      if (fs::is_regular_file(file)) dictionaries_.emplace_back(file.string(), nullptr, &*model_);
    });
}

void Resources::set_options(yinzi::Session &session) {
  g_autoptr(GSettingsSchema) schema = nullptr;
  g_object_get(settings_, "settings-schema", &schema, nullptr);
  g_auto(GStrv) keys = g_settings_schema_list_keys(schema);
  for (char **key = keys; *key; key++) {
    std::string option = *key;
    if (kOwnKeys.count(option)) continue;
    std::replace(option.begin(), option.end(), '-', '_');
    attempt([&] { session.set_option(option, text_of(settings_, *key)); });
  }
}

std::optional<yinzi::Session> Resources::new_session() {
  if (!model_) return std::nullopt;
  yinzi::Session session(*model_);
  set_options(session);
  yinzi::Composer composer = session.composer();
  composer.set_reranker(reranker_ ? &*reranker_ : nullptr);
  composer.set_user(user_ ? &*user_ : nullptr);
  for (const yinzi::Dictionary &words : dictionaries_) attempt([&] { composer.attach(words); });
  return session;
}

}  // namespace yinzi_ibus
