//! Markdown as HTML that runs nothing, and loads nothing from another host.

use pulldown_cmark::{CowStr, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

/// Whether an address is of a file on this site, such as `handouts/board.png`.
fn is_local(address: &str) -> bool {
    let start = address.split(['/', '?', '#']).next().unwrap_or_default();
    !address.starts_with('/') && !start.contains([':', '\\'])
}

/// Markup in the text stays text. A link that `is_followed` refuses keeps only its words.
fn to_html(text: &str, is_followed: fn(&str) -> bool) -> String {
    // The page has the first two levels of heading.
    let lower = |level| {
        HeadingLevel::try_from(level as usize + 1).map_or(level, |it| it.max(HeadingLevel::H3))
    };
    let mut ends = Vec::new();
    let safe = |event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::Paragraph)),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::Paragraph)),
        Event::Start(Tag::Heading { level, .. }) => {
            Some(Event::Html(format!("<{}>", lower(level)).into()))
        }
        Event::End(TagEnd::Heading(level)) => Some(Event::End(TagEnd::Heading(lower(level)))),
        Event::Start(Tag::Image { ref dest_url, .. }) if is_local(dest_url) => {
            ends.push(Some(TagEnd::Image));
            Some(event)
        }
        Event::Start(
            Tag::Link {
                link_type,
                dest_url,
                title,
                ..
            }
            | Tag::Image {
                link_type,
                dest_url,
                title,
                ..
            },
        ) => {
            let is_kept = is_followed(&dest_url);
            ends.push(is_kept.then_some(TagEnd::Link));
            let id = CowStr::Borrowed("");
            is_kept.then_some(Event::Start(Tag::Link {
                link_type,
                dest_url,
                title,
                id,
            }))
        }
        Event::End(TagEnd::Link | TagEnd::Image) => ends.pop().flatten().map(Event::End),
        other => Some(other),
    };
    let events = Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.filter_map(safe));
    html
}

/// The teacher's text. A picture from another host becomes a link to it.
pub fn with_links(text: &str) -> String {
    to_html(text, |address| {
        let schemes = ["http://", "https://", "mailto:", "/"];
        is_local(address)
            || schemes
                .iter()
                .any(|start| address.to_lowercase().starts_with(start))
    })
}

/// Part of the manual, whose links lead to files that the site does not have.
pub fn without_links(text: &str) -> String {
    to_html(text, |_| false)
}

#[cfg(test)]
mod tests {
    use super::with_links;

    #[test]
    fn markup_stays_text_and_only_the_sites_own_pictures_load() {
        for (text, html) in [
            ("a <b onclick=x>c", "<p>a &lt;b onclick=x&gt;c</p>"),
            (
                "<script>x</script>",
                "<p>&lt;script&gt;x&lt;/script&gt;</p>",
            ),
            ("[a](javascript:x) [b](JavaScript&#58;x)", "<p>a b</p>"),
            (
                "[a](handouts/a.pdf)",
                "<p><a href=\"handouts/a.pdf\">a</a></p>",
            ),
            (
                "![a](handouts/a.png)",
                "<p><img src=\"handouts/a.png\" alt=\"a\" /></p>",
            ),
            (
                "![a](//a.invalid/a)",
                "<p><a href=\"//a.invalid/a\">a</a></p>",
            ),
            ("# A", "<h3>A</h3>"),
        ] {
            assert_eq!(with_links(text).trim_end(), html);
        }
    }
}
