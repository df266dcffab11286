#[path = "build/embedded_suites.rs"]
mod embedded_suites;
#[path = "build/source_digest.rs"]
mod source_digest;

fn main() -> std::io::Result<()> {
    embedded_suites::emit()?;
    source_digest::emit()
}
