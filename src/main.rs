//! The `groundrules` command.

/// Faster than the system allocator on large tables.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    groundrules::command_line(std::env::args_os()).into()
}
