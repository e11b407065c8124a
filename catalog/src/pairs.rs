//! `name=value` lists, as the AWS Load Balancer Controller reads them.

/// The name and value of each item that has an `=`. A backslash makes the next character plain.
pub fn read(list: &str) -> impl Iterator<Item = (String, String)> {
    let mut characters = list.chars().peekable();
    let items = std::iter::from_fn(move || {
        characters.peek()?;
        let mut item = String::new();
        while let Some(character) = characters.next().filter(|character| *character != ',') {
            item.extend(if character == '\\' { characters.next() } else { Some(character) });
        }
        Some(item)
    });
    items.filter_map(|item| {
        item.split_once('=').map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned()))
    })
}
