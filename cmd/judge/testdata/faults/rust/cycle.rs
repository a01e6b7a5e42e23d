// input: 1 0
fn depth(parent: &[usize], v: usize) -> u64 {
    if parent[v] == v {
        return 0;
    }
    let above = depth(parent, parent[v]); // FAULT stack-overflow
    above * above % 1000 + 1
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let a: Vec<usize> = text.split_whitespace().map(|w| w.parse().unwrap()).collect();
    println!("{}", depth(&a, 0));
}
