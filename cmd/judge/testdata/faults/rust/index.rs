// input: 3 1 2
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let a: Vec<usize> = text.split_whitespace().map(|w| w.parse().unwrap()).collect();
    let mut count = vec![0; a.len()];
    for &x in &a {
        count[x] += 1; // FAULT index-out-of-range
    }
    println!("{:?}", count);
}
