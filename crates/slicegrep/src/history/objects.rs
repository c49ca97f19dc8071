//! Reads objects by name. A name goes to git's standard input, so it can never be an option.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::sync::{Mutex, PoisonError};

use super::git::Git;

const LARGEST_OBJECT: u64 = 256 << 20;

/// One `git cat-file` for each thread that reads at a time.
#[derive(Default)]
pub(super) struct Objects(Mutex<Vec<Reader>>);

pub(super) struct Object {
    pub id: String,
    pub bytes: Vec<u8>,
}

struct Reader {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Objects {
    /// `None` if the repository has no such object.
    pub fn read(&self, git: &Git, name: &str) -> io::Result<Option<Object>> {
        if name.contains(['\n', '\r', '\0']) {
            return Ok(None);
        }
        let idle = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let reader = idle().pop();
        let mut reader = reader.map_or_else(|| Reader::start(git), Ok)?;
        let object = reader.read(name)?;
        idle().push(reader);
        Ok(object)
    }
}

impl Reader {
    fn start(git: &Git) -> io::Result<Reader> {
        let mut command = git.command();
        command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::null()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Reader { child, input, output: BufReader::with_capacity(64 << 10, output) })
    }

    fn read(&mut self, name: &str) -> io::Result<Option<Object>> {
        self.input.write_all(format!("{name}\n").as_bytes())?;
        let mut header = String::new();
        if self.output.read_line(&mut header)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let (id, size) = (header.split(' ').next(), header.trim_end().rsplit(' ').next());
        let Some((id, size)) = id.zip(size.and_then(|size| size.parse::<u64>().ok())) else {
            return Ok(None);
        };
        if size > LARGEST_OBJECT {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let mut bytes = vec![0; size as usize + 1];
        self.output.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(Some(Object { id: id.to_owned(), bytes }))
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
