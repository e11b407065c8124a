//! `fix --in-place`.

use std::fs;

use crate::{SERVICE, annotated, folder, run, run_in};

#[test]
fn only_files_without_a_denial_or_an_error_are_rewritten() {
    let [denied, broken] = ["bad: a", "a: 1"].map(|line| format!("{SERVICE}---\n{}", annotated(line)));
    for (held, code) in [(&*denied, 1), (&broken, 2), ("replicas: 1\n", 0)] {
        let folder = folder(&[("a.yaml", &held), ("b.yaml", &SERVICE)]);
        let ran = run_in(folder.path(), "fix --in-place --settings s.yaml .");
        let text = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!((ran.code, &*ran.stdout), (code, ""));
        assert_eq!([text("a.yaml"), text("b.yaml")], [held, &annotated("ttl: \"60\"")]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }
    assert!(run("fix --in-place -", &[]).stderr.contains("cannot be rewritten in place"));
}

#[test]
fn line_ends_and_encoding_are_kept() {
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.trim_end().into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for form in forms {
        let folder = folder(&[("m.yaml", &form(SERVICE))]);
        assert_eq!(run_in(folder.path(), "fix -i --fail-on repair --settings s.yaml m.yaml").code, 1);
        assert_eq!(fs::read(folder.path().join("m.yaml")).unwrap(), form(&annotated("ttl: \"60\"")));
    }
}

#[cfg(unix)]
#[test]
fn a_file_is_replaced_whole_with_its_mode_and_a_link_stays() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    let folder = folder(&[("real.yaml", &SERVICE)]);
    let [real, link] = ["real.yaml", "link.yaml"].map(|name| folder.path().join(name));
    fs::set_permissions(&real, fs::Permissions::from_mode(0o750)).unwrap();
    symlink("real.yaml", &link).unwrap();
    let reader = fs::File::open(&real).unwrap();
    let fix = || {
        assert_eq!(run_in(folder.path(), "fix --in-place --settings s.yaml link.yaml").code, 0);
        real.metadata().unwrap()
    };

    let rewritten = fix();
    assert_eq!((rewritten.mode() & 0o777, link.is_symlink()), (0o750, true));
    assert_eq!(fs::read_to_string(&real).unwrap(), annotated("ttl: \"60\""));
    assert_eq!(std::io::read_to_string(reader).unwrap(), SERVICE);
    assert_eq!(fix().ino(), rewritten.ino(), "a file without repairs is not written");
}
