// input: 4 5 6
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let a: Vec<u64> = text.split_whitespace().map(|w| w.parse().unwrap()).collect();
    let solve = move || a.iter().fold(1u64, |h, x| h.wrapping_mul(1 << 40).wrapping_add(*x));
    let hash = std::thread::Builder::new().stack_size(1 << 28).spawn(solve).unwrap().join().unwrap();
    println!("{}", hash as i32);
}
