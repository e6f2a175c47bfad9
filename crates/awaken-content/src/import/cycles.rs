//! The strongly connected components of a graph, by Kosaraju's algorithm, without recursion.

/// The nodes in groups that reach one another. A group comes after every group that it has an edge to.
pub(super) fn strongly_connected(edges: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut reversed = vec![Vec::new(); edges.len()];
    for (from, targets) in edges.iter().enumerate() {
        for &to in targets {
            reversed[to].push(from);
        }
    }
    let mut seen = vec![false; edges.len()];
    let mut order = Vec::new();
    for node in 0..edges.len() {
        order.extend(post_order(&reversed, node, &mut seen));
    }
    seen.fill(false);
    let mut groups = Vec::new();
    for node in order.into_iter().rev() {
        if !seen[node] {
            groups.push(post_order(edges, node, &mut seen));
        }
    }
    groups
}

/// The nodes not yet `seen` that `root` reaches, each after those that it leads to.
fn post_order(edges: &[Vec<usize>], root: usize, seen: &mut [bool]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut path = Vec::new();
    if !seen[root] {
        seen[root] = true;
        path.push((root, edges[root].iter()));
    }
    while let Some((node, onward)) = path.last_mut() {
        if let Some(&next) = onward.find(|&&next| !seen[next]) {
            seen[next] = true;
            path.push((next, edges[next].iter()));
        } else {
            order.push(*node);
            path.pop();
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_graph_of_four_nodes_agrees_with_its_transitive_closure() {
        for bits in 0..=u16::MAX {
            let mut reaches = [0, 1, 2, 3].map(|from| [0, 1, 2, 3].map(|to| bits >> (from * 4 + to) & 1 == 1));
            let edges = reaches.map(|row| (0..4).filter(|&to| row[to]).collect::<Vec<_>>());
            let pairs = || (0..4).flat_map(|from| (0..4).map(move |to| (from, to)));
            for via in 0..4 {
                for (from, to) in pairs() {
                    reaches[from][to] |= from == to || (reaches[from][via] && reaches[via][to]);
                }
            }
            let groups = strongly_connected(&edges);
            let rank = |node| groups.iter().position(|group| group.contains(&node)).unwrap();
            for (from, to) in pairs() {
                assert_eq!(rank(from) == rank(to), reaches[from][to] && reaches[to][from]);
                assert!(!reaches[from][to] || rank(to) <= rank(from));
            }
        }
    }
}
