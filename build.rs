#[path = "build/source_digest.rs"]
mod source_digest;

fn main() -> std::io::Result<()> {
    source_digest::emit()
}
