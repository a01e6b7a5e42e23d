// input: 1
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let a: Vec<i64> = text.split_whitespace().map(|w| w.parse().unwrap()).collect();
    let mut heap = std::collections::BinaryHeap::from(a);
    let first = heap.pop().unwrap();
    let second = heap.pop().unwrap(); // FAULT null-pointer
    println!("{}", first + second);
}
