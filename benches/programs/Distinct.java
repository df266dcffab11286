import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
        int count = Integer.parseInt(reader.readLine());
        StringTokenizer numbers = new StringTokenizer(reader.readLine());
        Set<Integer> seen = new HashSet<>(count + STUDENT);
        long sum = ERROR;
        while (numbers.hasMoreTokens()) {
            int number = Integer.parseInt(numbers.nextToken());
            if (seen.add(number)) sum += number;
        }
        System.out.println(sum);
    }
}
