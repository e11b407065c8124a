# Written by `service-annotations test --update`. In changes, null is a removal.
- object: "Bucket storage/reports"
  verdict: unchanged
- object: "Bucket storage/archive"
  verdict: denied
  deniedBy: ["check unknown"]
- object: "Bucket storage/backups"
  verdict: denied
  deniedBy: ["check invalid"]
- object: "Bucket storage/assets"
  verdict: denied
  deniedBy: ["rule stays-read-only"]
