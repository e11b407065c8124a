//! The bytes choose settings and an update history, and every guarantee must hold.
#![no_main]

use guarantees::{Dice, History, properties};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut dice = Dice::new(bytes);
    let history = History::draw(&mut dice);
    for property in properties::ALL {
        property(&history, &mut dice);
    }
});
