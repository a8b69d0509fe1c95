use super::*;

#[test]
fn callouts_nest_and_end_with_their_quote() {
    let file =
        "> [!faq]- Can [[Dogs|dogs]] come?\n> Yes.\n> > [!tip]\n> > On a lead.\n\n> A quote.";
    assert_eq!(
        blocks("a.md", file),
        [
            "p [Can dogs come?] Yes.",
            "p [Can dogs come? › Tip] On a lead.",
            "p A quote."
        ]
    );
}

#[test]
fn links_tags_and_identifiers_lose_their_markup() {
    let file = "#sea #route/north\n\n\
        See [[Fares#Cars]] or [[Fares#^a1|this]] on #travel. ^b2c3d4\n\n\
        It is ==late==^[as ever]. #todo";
    let reading = read_texts(&[("a.md", file)]);
    assert_eq!(
        prose("a.md", file),
        "See Fares > Cars or this on travel.\nIt is late (as ever)."
    );
    assert_eq!(links(&reading), ["Fares", "Fares"]);
    assert_eq!(
        reading.fields,
        [("tags".into(), "route/north, sea, todo, travel".into())]
    );
}

#[test]
fn an_alias_may_stand_in_a_table() {
    assert_eq!(
        blocks("a.md", "a | b\n-|-\n[[Fares\\|fares]] | 2"),
        ["table a | b\nfares | 2"]
    );
}

#[test]
fn embeds_show_images_and_parts_of_notes() {
    let note = "---\ntags: x\n---\n# Cars\nFive.\n# Dogs\nTwo. %% Old. %%\n\nOn deck. ^where\n";
    let page =
        "![[map.png|300]]\n\n![[Fares#Cars]]\n\n![[Fares#^where]]\n\n![[Fares#Cats]]\n\n![[a]]";
    let reading = read_texts(&[("a.md", page), ("n/Fares.md", note), ("files/map.png", "")]);
    assert_eq!(
        outline(&reading),
        ["L3 p [Fares › Cars] Five.", "L5 p [Fares] On deck."]
    );
    assert_eq!(images(&reading), ["files/map.png"]);
    let lines: Vec<_> = reading
        .warnings
        .iter()
        .map(|warning| warning.line)
        .collect();
    assert_eq!(lines, [Some(7), Some(9)]);
}
