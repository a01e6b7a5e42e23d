// input: 3
import java.util.*;

class Solution {
    public static void main(String[] args) {
        int n = new Scanner(System.in).nextInt();
        List<int[]> items = new ArrayList<>();
        for (int i = 0; i < n; i++) items.add(new int[] {6, i});
        try {
            items.sort(Comparator.comparingInt(item ->
                item[0] / item[1])); // FAULT division-by-zero
        } catch (RuntimeException e) {
            throw new IllegalStateException("cannot sort", e);
        }
        System.out.println(items.get(0)[1]);
    }
}
