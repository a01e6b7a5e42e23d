// input: 2
// input: 1 30000000000
import java.io.*;
import java.util.*;

public class Main {
    static class Reader {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        StringTokenizer words = new StringTokenizer("");

        String next() throws IOException {
            while (!words.hasMoreTokens()) words = new StringTokenizer(in.readLine());
            return words.nextToken();
        }

        int nextInt() throws IOException {
            return Integer.parseInt(next());
        }
    }

    public static void main(String[] args) throws IOException {
        Reader in = new Reader();
        long total = 0;
        for (int n = in.nextInt(); n > 0; n--)
            total += in.nextInt(); // FAULT bad-conversion
        System.out.println(total);
    }
}
