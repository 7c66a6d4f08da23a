// Types pinyin, shows the first page of candidates, and commits the best.
#include <iostream>
#include <yinzi.hpp>

int main(int argc, char **argv) try {
  yinzi::Composer composer{yinzi::Model()};
  composer.type(argc > 1 ? argv[1] : "nihaoshijie");

  std::cout << composer.preedit() << '\n';
  for (const std::string &candidate : composer.candidates().slice(0, 5))
    std::cout << "  " << candidate << '\n';
  std::cout << "committed: " << composer.commit() << '\n';
} catch (const yinzi::Error &error) {
  std::cerr << "yinzi: " << error.what() << '\n';
  return 1;
}
