fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = input.split_whitespace().map(|n| n.parse().unwrap()).collect();
    let mut best = vec![0; numbers[1] + 1];
    for &tree in &numbers[2..] {
        for used in (0..best.len()).rev() {
            let before = best[used].max(best[used.saturating_sub(1)]);
            best[used] = before + usize::from(tree == 1 + used % 2);
        }
    }
    println!("{}", best.iter().max().unwrap());
}
