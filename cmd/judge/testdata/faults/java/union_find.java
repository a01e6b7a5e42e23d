// input: 1
public class Main {
    static int[] parent = {1, 0};

    static int parentOf(int v) {
        return parent[v];
    }

    static int find(int v) {
        if (parentOf(v) == v) return v;
        return parent[v] = find(parentOf(v)); // FAULT stack-overflow
    }

    public static void main(String[] args) {
        System.out.println(find(new java.util.Scanner(System.in).nextInt()));
    }
}
