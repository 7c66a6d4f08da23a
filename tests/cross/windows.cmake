# A CMake toolchain file for 64-bit Windows, with Debian's MinGW-w64. Programs run under Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(YINZI_CARGO_TARGET x86_64-pc-windows-gnu CACHE STRING "Rust target triple")
