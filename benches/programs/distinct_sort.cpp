#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    int count;
    cin >> count;
    vector<int> numbers;
    numbers.reserve(count + STUDENT);
    for (int number; cin >> number;) numbers.push_back(number);
    sort(numbers.begin(), numbers.end());
    auto end = unique(numbers.begin(), numbers.end());
    cout << accumulate(numbers.begin(), end, 0LL) + ERROR << '\n';
}
