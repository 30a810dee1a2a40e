//! Drives Chromium over its debugging pipe, with a real mouse, window size, history and printer.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::harness::{Folder, wait_until};

/// What every script may call.
const STEPS: &str = r#"
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((element) => element.textContent);
const click = (label) => all("button").find((button) => button.textContent.startsWith(label)).click();
const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
const type = (text) => { all("input")[0].value = text; all("input")[0].dispatchEvent(new Event("input")); };
const names = () => texts(".grid tbody bdi");
const box = (selector) => all(selector)[0].getBoundingClientRect();
const isSeen = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
};
"#;

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    page: String,
}

impl Browser {
    /// Shows the page that `command` writes.
    pub fn open(folder: &Folder, command: &str) -> Self {
        folder.also_run(&format!("{command} -o ../page.html"));
        Self::show(folder)
    }

    /// Shows `../page.html`.
    pub fn show(folder: &Folder) -> Self {
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
                     --disable-background-networking --disable-component-update --remote-debugging-pipe";
        // Chromium reads commands from descriptor 3, and replies on 4.
        let mut process = Command::new("sh")
            .args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"])
            .args(flags.split_whitespace())
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", folder.path("../browser").display()))
            .arg("about:blank")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let page = format!("file://{}", folder.path("../page.html").display());
        let mut browser = Self { process, replies, session: None, page };
        let target =
            &browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"];
        let tab =
            browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        browser.session = Some(tab["sessionId"].clone());
        browser.resize(1280, 800).visit("");
        browser
    }

    /// Loads the page afresh, with `hash` at the end of its address.
    pub fn visit(&mut self, hash: &str) -> &mut Self {
        self.call("Page.navigate", json!({"url": "about:blank"}));
        self.call("Page.navigate", json!({"url": format!("{}{hash}", self.page)}));
        self.waits_for("all('main').length > 0 && document.readyState === 'complete'")
    }

    pub fn resize(&mut self, width: u32, height: u32) -> &mut Self {
        let size =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", size);
        self
    }

    /// What `script`, the body of a function, returns.
    #[track_caller]
    pub fn run(&mut self, script: &str) -> Value {
        let expression = format!("(() => {{ {STEPS} {script} }})()");
        let ran =
            self.call("Runtime.evaluate", json!({"expression": expression, "returnByValue": true}));
        assert!(ran["exceptionDetails"].is_null(), "{ran:#}");
        ran["result"]["value"].clone()
    }

    #[track_caller]
    pub fn waits_for(&mut self, condition: &str) -> &mut Self {
        let browser = std::cell::RefCell::new(self);
        wait_until(condition, || browser.borrow_mut().run(&format!("return {condition};")) == true);
        browser.into_inner()
    }

    /// The middle of the first element that `selector` finds, once that is in view.
    pub fn place_of(&mut self, selector: &str) -> [f64; 2] {
        let script = format!(
            "all({selector:?})[0].scrollIntoView({{ block: 'center' }});
             const {{ x, y, width, height }} = box({selector:?});
             return [x + width / 2, y + height / 2];"
        );
        serde_json::from_value(self.run(&script)).unwrap()
    }

    /// Presses at `from` and lets go at `to`, as the `count`-th click in a row.
    pub fn mouse(&mut self, from: [f64; 2], to: [f64; 2], count: u32) -> &mut Self {
        for (kind, [x, y]) in [("mousePressed", from), ("mouseMoved", to), ("mouseReleased", to)] {
            let event =
                json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": count});
            self.call("Input.dispatchMouseEvent", event);
        }
        self
    }

    /// The text of each sheet of a portrait A4 printout. What falls off the paper is not in it.
    pub fn print(&mut self, folder: &Folder) -> Vec<String> {
        let a4 = json!({"paperWidth": 8.27, "paperHeight": 11.69});
        folder.file("../pdf.base64", self.call("Page.printToPDF", a4)["data"].as_str().unwrap());
        let read = Command::new("sh")
            .args(["-c", "base64 -d pdf.base64 | pdftotext -layout - -"])
            .current_dir(folder.path(".."))
            .output()
            .unwrap();
        String::from_utf8(read.stdout).unwrap().split_terminator('\x0c').map(Into::into).collect()
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        let mut message = json!({"id": 1, "method": method, "params": parameters});
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        write!(self.process.stdin.as_ref().unwrap(), "{message}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert!(bytes.pop().is_some(), "chromium ended during {method}");
            let reply: Value = serde_json::from_slice(&bytes).unwrap();
            if reply["id"] == 1 {
                assert!(reply["error"].is_null(), "{method}: {reply}");
                return reply["result"].clone();
            }
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Waiting closes the pipe first, and with that Chromium ends.
        let _ = self.process.wait();
    }
}
