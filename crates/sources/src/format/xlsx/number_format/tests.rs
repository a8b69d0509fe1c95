use proptest::prelude::*;

use super::*;

fn assert_shown(cases: &[(&str, f64, &str)]) {
    for (code, value, expected) in cases {
        let shown = NumberFormat::parse(code).show(*value, DateSystem::From1900);
        assert_eq!(shown.trim(), *expected, "{value} as {code}");
    }
}

#[test]
fn numbers_without_a_format_lose_their_binary_noise() {
    assert_shown(&[
        ("General", 0.1 + 0.2, "0.3"),
        ("General", -1.0 / 3.0, "-0.333333333"),
        ("General", 0.0, "0"),
        ("General", 1200.0, "1200"),
        ("General", 4_006_381_333_931.0, "4006381333931"),
        ("General", 1.5e20, "1.5E+20"),
        ("General", 0.000_012_345_678_9, "1.23457E-05"),
        ("@", 12.5, "12.5"),
    ]);
}

#[test]
fn digits_are_rounded_grouped_and_scaled() {
    assert_shown(&[
        ("0.00", 1.005, "1.01"),
        ("0.00", -0.001, "0.00"),
        ("#,##0", 999_999.5, "1,000,000"),
        ("0.0#", 2.0, "2.0"),
        ("00000", 501.0, "00501"),
        ("000-0000", 5_551_234.0, "555-1234"),
        ("0.0%", 0.075, "7.5%"),
        ("0\"%\"", 7.0, "7%"),
        ("0.0,,\" M\"", 2_450_000.0, "2.5 M"),
        ("0.00E+00", 99_999.0, "1.00E+05"),
        ("##0.0E+0", 0.012_3, "12.3E-3"),
        ("# ?/?", 1.5, "1 1/2"),
        ("# ?/?", 0.99, "1"),
        ("# ?? / ??", 0.25, "1/4"),
        ("?/8", 1.25, "10/8"),
    ]);
}

#[test]
fn sections_currencies_and_conditions_apply() {
    let accounting = r#"_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)"#;
    assert_shown(&[
        (accounting, 1234.5, "$1,234.50"),
        (accounting, -1234.5, "$(1,234.50)"),
        (accounting, 0.0, "$-"),
        ("#,##0.00\\ [$€-407]", -8.0, "-8.00 €"),
        ("[>=1000]0.0,\"k\";0", 1500.0, "1.5k"),
        ("[>=1000]0.0,\"k\";0", -15.0, "-15"),
        ("\"yes\";;\"no\"", 0.0, "no"),
        (";;;", 5.0, ""),
    ]);
}

#[test]
fn a_sign_that_only_a_colour_shows_is_written() {
    assert_shown(&[
        ("0.00;[Red]0.00", -5.0, "-5.00"),
        ("0;[Red](0)", -5.0, "(5)"),
    ]);
}

#[test]
fn dates_and_times_follow_their_codes() {
    assert_shown(&[
        (built_in_code(14), 45_352.0, "2024-03-01"),
        (built_in_code(14), 59.0, "1900-02-28"),
        (built_in_code(14), -1.0, "-1"),
        ("dd.mm.yyyy hh:mm", 45_352.75, "01.03.2024 18:00"),
        (
            "[$-F800]dddd, mmmm d, yyyy",
            45_352.0,
            "Friday, March 1, 2024",
        ),
        ("[$-411]ggge年m月d日", 45_352.0, "2024-03-01"),
        ("h:mm AM/PM", 0.020_833_333_333_333_3, "12:30 AM"),
        ("[h]:mm", 1.5, "36:00"),
        ("mm:ss.0", 61.25 / 86_400.0, "01:01.3"),
    ]);
    let date = NumberFormat::parse(built_in_code(14));
    assert_eq!(date.show(43_890.0, DateSystem::From1904), "2024-03-01");
}

proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn any_code_shows_any_number_briefly(
        code in r#"([0#?.,%/;@"\\_*ymdhse8é -]|E\+|\[h\]|\[<0\]|\[\$€-1\]|AM/PM|General){0,12}"#,
        value in prop_oneof![-1e5..1e5, prop::num::f64::NORMAL, Just(0.0)],
    ) {
        let shown = NumberFormat::parse(&code).show(value, DateSystem::From1900);
        prop_assert!(shown.len() < 1000);
    }
}
