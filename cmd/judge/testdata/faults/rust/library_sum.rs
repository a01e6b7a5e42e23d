// input: 2000000000 2000000000
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let a: Vec<i32> = text.split_whitespace().map(|w| w.parse().unwrap()).collect();
    let total: i32 = a.iter().sum(); // FAULT overflow
    println!("{}", total);
}
