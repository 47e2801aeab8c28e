use kennel_analysis::Graph;
use kennel_analysis::layout::{Layout, MAX_STATES, Rect};
use kennel_ir::StateId;

use crate::{scramble, table, walk};

fn overlap(a: &Rect, b: &Rect) -> bool {
    a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
}

#[track_caller]
fn check(text: &str) {
    let table = table(text);
    let layout = Layout::new(&Graph::new(&table)).unwrap();
    let labels = layout.edges.iter().map(|edge| edge.rect);
    let rects: Vec<_> = layout.states.iter().map(|state| state.rect).chain(labels).collect();
    for (place, rect) in rects.iter().enumerate() {
        assert!(rect.x >= 0.0 && rect.x + rect.width <= layout.width, "{text}");
        assert!(rect.y >= 0.0 && rect.y + rect.height <= layout.height, "{text}");
        assert!(!rects[..place].iter().any(|other| overlap(rect, other)), "{text}");
    }
    let mut arcs: Vec<_> = layout.edges.iter().flat_map(|edge| edge.arcs.clone()).collect();
    arcs.sort_unstable();
    assert!(arcs.into_iter().eq(0..table.arcs().count()));
}

#[test]
fn every_arc_is_drawn_and_no_box_covers_another() {
    check("0:");
    check("0:|1:|2:|if PAT then goto 2");
    check(&walk(1, |_| vec![(1.0, 0); 99]));
    check(&walk(12, |_| (0..12).map(|to| (1.0, to)).collect()));
    check(&walk(60, |state| vec![(1.0, 0), (1.0, state + 1)]));
    for seed in 0..100 {
        let states = 1 + seed % 17;
        let arc = |n| (1.0, scramble(seed * 1000 + n, states + 1));
        check(&walk(states, |state| (0..=seed % 3).map(|n| arc(state * 3 + n)).collect()));
    }
}

#[test]
fn too_many_states_or_bends_are_refused() {
    let long = walk(MAX_STATES as u32, |state| vec![(1.0, state + 1)]);
    let folded = walk(200, |state| vec![(1.0, state + 1), (1.0, state / 2)]);
    for text in [long, folded] {
        assert!(Layout::new(&Graph::new(&table(&text))).is_err());
    }
}

#[test]
fn around_a_state_looks_both_ways() {
    let table = table(&walk(9, |state| vec![(1.0, state + 1)]));
    let shown = |state, depth| {
        let layout = Layout::new(&Graph::new(&table).around(StateId(state), depth)?).unwrap();
        Some(Vec::from_iter(layout.states.iter().map(|state| state.id.0)))
    };
    assert_eq!(shown(4, 1), Some(vec![3, 4, 5]));
    assert_eq!(shown(8, 2), Some(vec![6, 7, 8, 9]));
    assert_eq!(shown(0, u32::MAX), Some((0..10).collect()));
    assert_eq!(shown(10, 1), None);
}
