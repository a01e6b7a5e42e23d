// input: 70000 70000
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let a: Vec<i32> = text.split_whitespace().map(|w| w.parse().unwrap()).collect();
    let area = a[0] * a[1]; // FAULT overflow
    println!("{}", area as i64);
}
