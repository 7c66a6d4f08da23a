// The protocol that each engine's driver speaks: DRIVER [--keys] [--OPTION VALUE]...
//
// It reads a line of keys, and answers with the first five candidates, with tabs between them.
// With --keys it presses one key at a time, reads the preedit and a page after each, and ends by
// printing its times and memory to standard error as JSON.
//
// Nothing is committed, so no engine learns. It reads /proc, so it runs only on Linux.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

namespace driver {

constexpr size_t kPageSize = 5;

using Page = std::vector<std::string>;
using Options = std::map<std::string, std::string>;

inline double now_us() {
  auto time = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::micro>(time).count();
}

// Start-up includes dynamic linking and static constructors, which run before main().
// So note the time, and execute this program once more.
inline double process_start_us(char **argv) {
  if (const char *saved = getenv("DRIVER_START")) return atof(saved);
  setenv("DRIVER_START", std::to_string(now_us()).c_str(), 1);
  execv("/proc/self/exe", argv);
  throw std::runtime_error("cannot execute the driver again");
}

inline long private_dirty_kib() {
  std::ifstream file("/proc/self/smaps_rollup");
  for (std::string word; file >> word;)
    if (long kib; word == "Private_Dirty:" && file >> kib) return kib;
  throw std::runtime_error("cannot read /proc/self/smaps_rollup");
}

inline void print(const Page &page) {
  for (size_t i = 0; i < page.size(); i++) std::cout << (i ? "\t" : "") << page[i];
  std::cout << '\n';
}

template <class Engine>
void convert_lines(Engine &engine) {
  for (std::string line; getline(std::cin, line);) {
    engine.clear();
    engine.type(line);
    print(engine.page());
  }
}

template <class Engine>
void time_keys(Engine &engine, double start_us) {
  auto press = [&](char key) {
    engine.type(std::string(1, key));
    engine.preedit();
    return engine.page();
  };
  if (press('n').empty()) throw std::runtime_error("the engine gave no candidate");
  double load_us = now_us() - start_us;

  std::vector<double> times;
  for (std::string line; getline(std::cin, line);) {
    engine.clear();
    Page page;
    for (char key : line) {
      double before = now_us();
      page = press(key);
      times.push_back(now_us() - before);
    }
    print(page);
  }
  if (times.empty()) throw std::runtime_error("there are no keys to time");
  std::sort(times.begin(), times.end());
  fprintf(stderr,
          R"({"load_ms":{"wall":%f},"key_us":{"wall":{"mean":%f,"p99":%f}},"private_dirty_kib":%ld})"
          "\n",
          load_us / 1e3, std::accumulate(times.begin(), times.end(), 0.0) / times.size(),
          times[size_t(std::ceil(0.99 * times.size())) - 1], private_dirty_kib());
}

// An Engine is made from Options, and has clear(), type(keys), preedit() and page().
template <class Engine>
int run(int argc, char **argv) try {
  bool times_keys = false;
  Options options;
  for (int i = 1; i < argc; i++) {
    std::string argument = argv[i];
    if (argument == "--keys") times_keys = true;
    else if (argument.rfind("--", 0) == 0 && i + 1 < argc) options[argument.substr(2)] = argv[++i];
    else throw std::runtime_error("usage: [--keys] [--OPTION VALUE]...");
  }
  double start_us = times_keys ? process_start_us(argv) : 0;
  Engine engine(options);
  if (times_keys) time_keys(engine, start_us);
  else convert_lines(engine);
  return 0;
} catch (const std::exception &error) {
  std::cerr << argv[0] << ": " << error.what() << '\n';
  return 1;
}

}  // namespace driver
