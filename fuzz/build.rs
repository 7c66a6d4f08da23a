fn main() {
    println!("cargo::rerun-if-changed=src/api.c");
    cc::Build::new().file("src/api.c").include("../include").compile("api");
}
