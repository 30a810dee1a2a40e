//! A real server on loopback, and real workers, all of which end with the test.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Command};

use crate::harness::{Folder, Ran, wait_until};

pub struct Process(Option<Child>);

impl Process {
    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(
            rustix::process::Pid::from_child(self.0.as_ref().unwrap()),
            signal,
        )
        .unwrap();
    }

    pub fn finish(mut self) -> Ran {
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

pub struct Lab {
    server: Option<Process>,
    pub folder: Folder,
    pub port: u16,
}

impl Lab {
    /// `settings` are lines of the server's configuration.
    pub fn new(folder: Folder, settings: &str) -> Self {
        folder.file("../nats.conf", settings);
        let mut lab = Self { server: None, folder, port: 0 };
        lab.restart_server();
        lab
    }

    pub fn restart_server(&mut self) {
        self.server = None;
        let log = self.folder.path("../nats.log");
        let _ = std::fs::remove_file(&log);
        let port = if self.port == 0 { "-1".to_owned() } else { self.port.to_string() };
        let mut command = Command::new("nats-server");
        command
            .args([
                "-js",
                "-a",
                "127.0.0.1",
                "-p",
                &port,
                "-sd",
                "../store",
                "-c",
                "../nats.conf",
                "-l",
            ])
            .arg(&log);
        self.server =
            Some(Process(Some(command.current_dir(self.folder.path("")).spawn().unwrap())));
        let text = || std::fs::read_to_string(&log).unwrap_or_default();
        wait_until("the server is ready", || text().contains("Server is ready"));
        self.port = text()
            .split("connections on 127.0.0.1:")
            .nth(1)
            .unwrap()
            .lines()
            .next()
            .unwrap()
            .parse()
            .unwrap();
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    /// Each has a cache and a folder of its own, so that it sees none of the coordinator's settings.
    pub fn worker(&self, name: &str, flags: &str) -> Process {
        let home = self.folder.path(format!("../{name}"));
        std::fs::create_dir_all(&home).unwrap();
        let mut command =
            self.folder.command(&format!("worker {} -j 1 --name {name} {flags}", self.url()));
        command.current_dir(&home).env("GRADEBENCH_CACHE", home.join("cache"));
        let process = Process(Some(
            command.stderr(std::fs::File::create(home.join("log")).unwrap()).spawn().unwrap(),
        ));
        self.wait_for(name, "works for");
        process
    }

    pub fn log(&self, worker: &str) -> String {
        self.folder.read(&format!("../{worker}/log"))
    }

    pub fn wait_for(&self, worker: &str, words: &str) {
        wait_until(&format!("{worker} says `{words}`"), || self.log(worker).contains(words));
    }

    pub fn start(&self, line: &str) -> Process {
        self.spawn(&format!("{line} --format json --cluster {}", self.url()))
    }

    pub fn spawn(&self, line: &str) -> Process {
        Process(Some(self.folder.command(line).spawn().unwrap()))
    }

    /// The server's streams whose names hold `kind`, with the count of messages in each.
    pub fn streams(&self, kind: &str) -> Vec<u64> {
        let mut socket = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        socket.write_all(b"CONNECT {\"verbose\":false}\r\nSUB reply 1\r\nPUB $JS.API.STREAM.LIST reply 0\r\n\r\n").unwrap();
        let line = BufReader::new(socket)
            .lines()
            .map(Result::unwrap)
            .find(|line| line.starts_with('{'))
            .unwrap();
        let reply: serde_json::Value = serde_json::from_str(&line).unwrap();
        let streams = reply["streams"].as_array().into_iter().flatten();
        streams
            .filter(|stream| stream["config"]["name"].as_str().unwrap().contains(kind))
            .map(|stream| stream["state"]["messages"].as_u64().unwrap())
            .collect()
    }

    pub fn wait_for_results(&self, count: u64) {
        wait_until("results are stored", || self.streams("results").iter().sum::<u64>() >= count);
    }
}
