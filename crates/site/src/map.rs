//! Lays out the graph, with each hub amid its neighbours and linked groups near each other.

use std::{cmp::Reverse, collections::BTreeMap};

use foldhash::HashSet;

/// The free rings around a group, in cells.
const MARGIN: i64 = 1;

/// How many lines between groups the map has, for each group.
const BUNDLES_PER_GROUP: usize = 3;

/// How many cells around its linked groups are tried for a group, before it goes to the map's edge.
const NEARBY_CELLS: usize = 4000;

/// `x` counts half cells and `y` counts rows, so in each cell both are even or both are odd.
type Cell = (i64, i64);

/// Where a node is drawn, as a cell.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spot {
    pub(crate) x: i64,
    pub(crate) y: i64,
    /// The node in the middle of its group.
    pub(crate) hub: usize,
}

/// A spot for each node. `links` has each node's neighbours, and starts with the nodes that have
/// most.
pub(crate) fn lay_out(links: &[Vec<usize>]) -> Vec<Spot> {
    let groups = groups(links);
    let around = cells_by(links.len() + 1, squared_distance);
    let mut lattice = Lattice::new(links.len());
    let mut spots: Vec<Option<Spot>> = vec![None; links.len()];
    for group in groups {
        let placed: Vec<_> = group
            .iter()
            .flat_map(|node| &links[*node])
            .filter_map(|other| spots[*other])
            .collect();
        let mean = |of: fn(&Spot) -> i64| {
            placed
                .iter()
                .map(of)
                .sum::<i64>()
                .checked_div(placed.len() as i64)
        };
        // The group goes near the mean of its placed neighbours, rounded to a cell.
        let near = mean(|spot| spot.x)
            .zip(mean(|spot| spot.y))
            .map(|(x, y)| (x + (x + y).rem_euclid(2), y));
        let radius = (squared_distance(around[group.len() - 1]) / 4).isqrt() + 1;
        let (x, y) = lattice.claim(radius, near);
        for (node, (right, down)) in group.iter().zip(&around) {
            spots[*node] = Some(Spot {
                x: x + right,
                y: y + down,
                hub: group[0],
            });
        }
    }
    spots.into_iter().flatten().collect()
}

/// The pairs of hubs whose groups have most links between them.
pub(crate) fn bundles(links: &[Vec<usize>], spots: &[Spot]) -> Vec<(usize, usize)> {
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    for (spot, links) in spots.iter().zip(links) {
        for other in links
            .iter()
            .map(|other| spots[*other].hub)
            .filter(|other| spot.hub < *other)
        {
            *counts.entry((spot.hub, other)).or_default() += 1;
        }
    }
    let mut pairs: Vec<_> = counts.keys().copied().collect();
    pairs.sort_by_key(|pair| Reverse(counts[pair]));
    let groups = (0..spots.len())
        .filter(|node| spots[*node].hub == *node)
        .count();
    pairs.truncate(BUNDLES_PER_GROUP * groups);
    pairs
}

/// Each hub with the neighbours that no better hub has taken, the largest group first.
fn groups(links: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut group_of = vec![None; links.len()];
    for node in 0..links.len() {
        if group_of[node].is_some() {
            continue;
        }
        let free = links[node]
            .iter()
            .copied()
            .filter(|other| group_of[*other].is_none());
        let members: Vec<_> = [node].into_iter().chain(free).collect();
        // A node whose neighbours are all taken joins the group of the best-connected one.
        let joined = match links[node].iter().min() {
            Some(best) if members.len() == 1 => group_of[*best],
            _ => None,
        };
        let group = joined.unwrap_or_else(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        for member in &members {
            group_of[*member] = Some(group);
        }
        groups[group].extend(members);
    }
    groups.sort_by_key(|group| Reverse(group.len()));
    groups
}

/// The cells that groups have taken.
struct Lattice {
    taken: HashSet<Cell>,
    /// Cells from the middle outward, in the shape of a screen.
    spiral: Vec<Cell>,
    /// How far along the spiral groups have been put.
    edge: usize,
}

impl Lattice {
    fn new(nodes: usize) -> Self {
        Self {
            taken: HashSet::default(),
            spiral: cells_by(NEARBY_CELLS + nodes, wide_distance),
            edge: 0,
        }
    }

    /// Takes a free disc, close to `near` if there is room, and returns its middle.
    fn claim(&mut self, radius: i64, near: Option<Cell>) -> Cell {
        let shape = disc(radius);
        let shifted = |(x, y): Cell| move |(right, down): &Cell| (x + right, y + down);
        let is_free = |middle: &Cell| {
            !shape
                .iter()
                .map(shifted(*middle))
                .any(|cell| self.taken.contains(&cell))
        };
        let nearby = near.and_then(|near| {
            self.spiral[..NEARBY_CELLS]
                .iter()
                .map(shifted(near))
                .find(is_free)
        });
        let middle = nearby.unwrap_or_else(|| {
            while !is_free(&self.spiral[self.edge]) {
                self.edge += 1;
                if self.edge == self.spiral.len() {
                    self.spiral = cells_by(2 * self.edge, wide_distance);
                }
            }
            self.spiral[self.edge]
        });
        self.taken
            .extend(disc(radius + MARGIN).iter().map(shifted(middle)));
        middle
    }
}

/// Four times the square of the distance from the origin, in cells.
fn squared_distance((x, y): Cell) -> i64 {
    x * x + 3 * y * y
}

/// Like [`squared_distance`], but rows count more, so that the map grows wider than high.
fn wide_distance((x, y): Cell) -> i64 {
    x * x + 9 * y * y
}

fn cells_within(reach: i64) -> impl Iterator<Item = Cell> {
    (-reach..=reach)
        .flat_map(move |y| (-reach..=reach).map(move |x| (x, y)))
        .filter(|(x, y)| (x + y) % 2 == 0)
}

fn disc(radius: i64) -> Vec<Cell> {
    cells_within(2 * radius)
        .filter(|cell| squared_distance(*cell) <= 4 * radius * radius)
        .collect()
}

/// The `count` cells that are closest to the origin.
fn cells_by(count: usize, distance: fn(Cell) -> i64) -> Vec<Cell> {
    let reach = 3 * (count as i64).isqrt() / 2 + 4;
    let mut cells: Vec<_> = cells_within(reach)
        .filter(|cell| distance(*cell) <= reach * reach)
        .collect();
    cells.sort_by_cached_key(|cell| (distance(*cell), *cell));
    cells.truncate(count);
    cells
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_hub_stands_amid_its_neighbours() {
        let spots = lay_out(&[vec![1, 2], vec![0], vec![0], vec![4], vec![3]]);
        assert_eq!(
            spots.iter().map(|spot| spot.hub).collect::<Vec<_>>(),
            [0, 0, 0, 3, 3]
        );
        let apart = |a: usize, b: usize| {
            squared_distance((spots[a].x - spots[b].x, spots[a].y - spots[b].y))
        };
        assert!(apart(0, 1) == apart(0, 2) && apart(0, 1) < apart(1, 3).min(apart(2, 4)));
    }

    #[test]
    fn links_between_two_groups_become_one_line() {
        let links = [
            vec![1, 2, 3],
            vec![0, 4],
            vec![0, 4],
            vec![0],
            vec![1, 2, 5],
            vec![4],
        ];
        assert_eq!(bundles(&links, &lay_out(&links)), [(0, 4)]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 12,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn every_node_has_a_spot_of_its_own(
            pairs in prop::collection::btree_set((0..300_usize, 300..600_usize), 0..500),
        ) {
            let mut links = vec![Vec::new(); 600];
            for (a, b) in pairs {
                links[a].push(b);
                links[b].push(a);
            }
            let spots = lay_out(&links);
            let cells: BTreeSet<_> = spots.iter().map(|spot| (spot.x, spot.y)).collect();
            prop_assert_eq!(cells.len(), links.len());
        }
    }
}
