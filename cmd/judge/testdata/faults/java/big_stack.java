// input: 3
import java.util.*;

public class Main implements Runnable {
    public static void main(String[] args) {
        new Thread(null, new Main(), "solver", 1 << 26).start();
    }

    public void run() {
        TreeSet<Integer> seen = new TreeSet<>(List.of(1, 2));
        int above = seen.ceiling(new Scanner(System.in).nextInt()); // FAULT null-pointer
        System.out.println(above);
    }
}
