// Breadth-first search, one jump a round.
import java.io.*;
import java.util.*;

public class Main {
    static final StreamTokenizer INPUT =
            new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int read() throws IOException {
        INPUT.nextToken();
        return (int) INPUT.nval;
    }

    public static void main(String[] args) throws IOException {
        int last = read();
        boolean[][] closed = new boolean[last + 1][142];
        for (int count = read(); count > 0; count--) Arrays.fill(closed[read()], true);
        ArrayDeque<int[]> queue = new ArrayDeque<>();
        queue.add(new int[] {1, 0, 0});
        while (!queue.isEmpty() && queue.peek()[0] != last) {
            int[] state = queue.poll();
            for (int speed = Math.max(1, state[1] - 1); speed <= state[1] + 1; speed++) {
                int to = state[0] + speed;
                if (to > last || closed[to][speed]) continue;
                closed[to][speed] = true;
                queue.add(new int[] {to, speed, state[2] + 1});
            }
        }
        System.out.println(queue.isEmpty() ? -1 : queue.peek()[2]);
    }
}
