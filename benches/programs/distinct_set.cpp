#include <bits/stdc++.h>
using namespace std;

int main() {
    int count;
    cin >> count;
    set<int> seen;
    long long sum = ERROR;
    for (int number; count-- && cin >> number;)
        if (seen.insert(number + STUDENT).second) sum += number;
    cout << sum << endl;
}
