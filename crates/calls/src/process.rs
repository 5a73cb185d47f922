//! Runs one command: its arguments as a list, no shell, and bounds on its time and its output.

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::group::Group;

/// How often a silent command is looked at.
const POLL: Duration = Duration::from_millis(20);
/// How long something that left the group may keep the output open after the command has ended.
const GRACE: Duration = Duration::from_secs(2);

pub struct Process<'a> {
    /// The program, and then its arguments.
    pub arguments: &'a [String],
    /// Where it runs, and what a program's relative path starts from.
    pub folder: &'a Path,
    /// All of its standard input.
    pub input: Vec<u8>,
    /// Variables on top of those that it inherits.
    pub env: &'a [(&'a str, &'a OsStr)],
    pub timeout: Duration,
    /// The most bytes kept of each output. Of a longer standard error, the end is kept.
    pub most_bytes: usize,
    /// Whether the same goes for standard output. If not, more of it stops the command.
    pub keeps_tail: bool,
}

#[derive(Debug)]
pub struct Finished {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    /// By a signal that was not ours.
    Killed,
    TimedOut,
    TooMuchOutput,
}

impl Process<'_> {
    /// Fails only if the command cannot be started. Nothing of its process group outlives it.
    pub fn run(self) -> io::Result<Finished> {
        let mut group = Group::start(&mut self.command()?)?;
        let deadline = Instant::now() + self.timeout;
        let (sender, chunks) = sync_channel(16);
        let child = &mut group.leader;
        if let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        {
            // A command need not read its input.
            thread::spawn(move || _ = stdin.write_all(&self.input));
            forward(stdout, 0, sender.clone());
            forward(stderr, 1, sender);
        }
        let mut outputs = [Vec::new(), Vec::new()];
        let mut ended: Option<(Ending, Instant)> = None;
        let ending = loop {
            let next = chunks.recv_timeout(POLL);
            if let Ok((stream, chunk)) = &next {
                let output = &mut outputs[*stream];
                output.extend_from_slice(chunk);
                if output.len() > self.most_bytes && *stream == 0 && !self.keeps_tail {
                    break Ending::TooMuchOutput;
                } else if output.len() > 2 * self.most_bytes {
                    keep_tail(output, self.most_bytes);
                }
            }
            let is_closed = next == Err(RecvTimeoutError::Disconnected);
            if let Some((ending, since)) = ended {
                if is_closed || since.elapsed() > GRACE {
                    break ending;
                }
            } else if let Some(status) = group.leader.try_wait()? {
                group.kill();
                ended = Some((status.code().map_or(Ending::Killed, Ending::Exited), Instant::now()));
            } else if Instant::now() > deadline {
                group.kill();
                ended = Some((Ending::TimedOut, Instant::now()));
            } else if is_closed {
                thread::sleep(POLL / 20);
            }
        };
        outputs.iter_mut().for_each(|output| keep_tail(output, self.most_bytes));
        let [stdout, stderr] = outputs;
        Ok(Finished { ending, stdout, stderr })
    }

    fn command(&self) -> io::Result<Command> {
        let (program, arguments) =
            self.arguments.split_first().ok_or_else(|| io::Error::other("the command is empty"))?;
        let (folder, program) = (std::path::absolute(self.folder.join("."))?, Path::new(program));
        let is_bare_name = program.components().count() == 1;
        let mut command = Command::new(if is_bare_name { program.to_owned() } else { folder.join(program) });
        command.args(arguments).current_dir(folder).envs(self.env.iter().copied());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Ok(command)
    }
}

fn forward(mut pipe: impl Read + Send + 'static, stream: usize, to: SyncSender<(usize, Vec<u8>)>) {
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        loop {
            match pipe.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(count @ 1..) if to.send((stream, buffer[..count].to_vec())).is_ok() => {}
                _ => break,
            }
        }
    });
}

fn keep_tail(output: &mut Vec<u8>, most: usize) {
    output.drain(..output.len().saturating_sub(most));
}
