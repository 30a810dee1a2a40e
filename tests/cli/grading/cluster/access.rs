use super::lab::Lab;
use crate::grading::{SUM, course};
use crate::harness::Folder;

fn one_submission() -> Folder {
    let folder = course();
    folder.file("class/a/sum.sh", SUM);
    folder
}

#[test]
fn a_password_is_needed_and_never_shown() {
    needs!("nats-server");
    let mut lab = Lab::new(one_submission(), "authorization { user: jury, password: \"s3cr@t\" }");
    let with = |password: &str| {
        format!("grade class --cluster nats://jury:{password}@127.0.0.1:{}", lab.port)
    };
    let (right, wrong) = (with("s3cr%40t"), with("s3crooked"));
    lab.folder.text(&wrong).says("NATS_PASSWORD").never_says("s3cr").exits(2);
    lab.folder.text("worker nats://jury:s3cr@t@[").never_says("s3cr").exits(2);
    lab.folder.variables.extend(
        [("NATS_USER", "jury"), ("NATS_PASSWORD", "s3cr@t")]
            .map(|(name, value)| (name.into(), value.into())),
    );
    lab.folder.file("class/b/sum.sh", "env >&2; exit 1");
    let _worker = lab.worker("one", "");
    lab.folder.variables.clear();
    lab.folder.run(&right).grades("a: - 100; b: - 0").never_says("s3cr");
    assert!(!lab.log("one").contains("s3cr"));
}

#[test]
fn tls_checks_both_sides() {
    needs!("nats-server", "openssl");
    let folder = one_submission();
    let common = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
    let leaf = "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    let script = format!(
        "{common} -subj /CN=authority -keyout ca.key -out ca.pem && {common} -subj /CN=lab {leaf} -keyout lab.key -out lab.pem"
    );
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &script])
            .current_dir(folder.path(""))
            .output()
            .unwrap()
            .status
            .success()
    );
    let lab = Lab::new(
        folder,
        "tls { cert_file: lab.pem, key_file: lab.key, ca_file: ca.pem, verify: true, timeout: 60 }",
    );
    let [authority, certificate, key] =
        ["ca.pem", "lab.pem", "lab.key"].map(|name| lab.folder.path(name).display().to_string());
    lab.start("grade class").finish().says("--nats-ca").exits(2);
    lab.start(&format!("grade class --nats-ca {authority}"))
        .finish()
        .says("cannot connect")
        .exits(2);
    let flags = format!("--nats-ca {authority} --nats-cert {certificate} --nats-key {key}");
    let _worker = lab.worker("one", &flags);
    lab.start(&format!("grade class {flags}")).finish().grades("a: - 100");
    lab.start("grade class --nats-creds lab.key")
        .finish()
        .says("not a NATS credentials file")
        .never_says("PRIVATE")
        .exits(2);
}

#[test]
fn a_worker_insists_on_confinement_and_the_report_names_one_that_did_not() {
    needs!("nats-server");
    let lab = Lab::new(one_submission(), "");
    Folder::new()
        .with_variable("GRADEBENCH_DISABLE", "linux")
        .text(&format!("worker {}", lab.url()))
        .says("cannot confine")
        .exits(2);
    let _worker = lab.worker("open", "--sandbox off");
    let ran = lab.start("grade class").finish();
    ran.grades("a: - 100").says("could read the answers or use the network on open");
    assert_eq!(ran.json["sandbox"], serde_json::json!([]));
    lab.start("grade class --sandbox require --wait 3s")
        .finish()
        .grades("a: - JE")
        .says("does not confine");
}
