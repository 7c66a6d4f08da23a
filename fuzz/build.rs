fn main() {
    for input in ["src/api.c", "src/api.h", "../include/yinzi.h"] {
        println!("cargo::rerun-if-changed={input}");
    }
    cc::Build::new().file("src/api.c").include("../include").compile("api");
}
