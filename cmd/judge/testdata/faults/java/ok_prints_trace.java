// input: 7
import java.util.*;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long total = 0;
        try {
            while (true) total += in.nextInt();
        } catch (NoSuchElementException e) {
            e.printStackTrace();
        }
        System.out.println(total);
    }
}
