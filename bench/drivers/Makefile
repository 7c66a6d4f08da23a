# bench/run builds the drivers into BUILD with this.

PACKAGES := g++ pkg-config libboost-dev libfcitx5utils-dev libimecore-dev libimepinyin-dev \
            libime-data libime-data-language-model libsunpinyin-dev sunpinyin-data

pkg = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags --libs $(1)))

libime_FLAGS    = -DLIB_DIR='"/usr/lib/$(shell $(CXX) -print-multiarch)"' \
                  -isystem /usr/include/LibIME -lIMEPinyin -lIMECore $(call pkg,Fcitx5Utils)
sunpinyin_FLAGS = $(call pkg,sunpinyin-2.0)
yinzi_FLAGS     = -I../../include $(BUILD)/libyinzi.so.0 -Wl,-rpath,'$$ORIGIN'

all: $(BUILD)/yinzi $(BUILD)/libime $(BUILD)/sunpinyin

$(BUILD)/yinzi: ../../include/yinzi.h ../../include/yinzi.hpp

$(BUILD)/%: %.cc driver.h | packages
	$(CXX) -std=c++17 -O2 -Wall -Wextra -Werror -o $@ $< $($*_FLAGS)

packages:
	@dpkg -s $(PACKAGES) >/dev/null 2>&1 || \
	  { echo "First, as root: apt-get install --no-install-recommends $(PACKAGES)"; exit 1; }

.PHONY: all packages
